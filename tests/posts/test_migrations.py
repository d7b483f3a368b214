"""Imports that release 0.1.0 recorded as changes can be undone in any order."""

from datetime import timedelta

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from tests.factories import NOON, make_record
from twitrank.core.progress import Progress
from twitrank.posts import index
from twitrank.posts.keys import key_at
from twitrank.posts.models import Account, Batch, Import, Post
from twitrank.posts.store import store
from twitrank.posts.undo import undo_import

LATER = NOON + timedelta(days=5)
RELEASED = [("posts", "0002_search_index")]


@pytest.fixture
def imports(transactional_db):
    """The first brought a cut post and an undated one, the second completed and dated them, the third saw one again."""
    executor = MigrationExecutor(connection)
    executor.migrate(RELEASED)
    try:
        apps = executor.loader.project_state(RELEASED).apps

        def create(model, **fields):
            return apps.get_model("posts", model).objects.create(**fields).pk

        def post(key, text, tokens, **fields):
            index.backend().add([index.IndexEntry(key, tokens, "x", "en")])
            return create(
                "Post", id=key, platform="x", created_at=NOON, text=text, tokens=tokens, language="en", **fields
            )

        ann = create("Account", platform="x", handle="ann", handle_key="ann", description="Parody", seen_at=LATER)
        whole = post(
            key_at(NOON) | 1, "The bridge is closed", "the bridg is close", source_id="1", account_id=ann, likes=9
        )
        dated = post(key_at(NOON) | 3, "Undated", "undat", source_id="2")
        post(key_at(NOON) | 4, "", "", source_id="gone", deleted=True)
        post(key_at(NOON) | 5, "RT @bob: Withdrawn", "rt bob withdrawn", source_id="repost", repost_of="gone")
        create("Tally", id=1, serial=5, posts=4)
        keys = [create("Import", posts=2) for _ in range(3)]
        changes = {
            "posts": {
                str(whole): {"text": [[13, "…"], 20], "likes": [1, 9]},
                str(dated): {"created_at": [LATER.isoformat(), NOON.isoformat()], "dated": [False, True]},
            },
            "accounts": {
                str(ann): {"description": ["News", "Parody"], "seen_at": [NOON.isoformat(), LATER.isoformat()]}
            },
        }
        for source, fields in zip(
            keys,
            [
                {"added": Batch.pack([whole, key_at(LATER) | 2]), "changes": {"new_accounts": [ann, ann]}},
                {"seen": Batch.pack([whole, dated]), "changes": changes},
                {"seen": Batch.pack([whole])},
            ],
            strict=True,
        ):
            create("Batch", source_id=source, stored_at=LATER, **fields)
    finally:
        executor = MigrationExecutor(connection)
        executor.migrate(executor.loader.graph.leaf_nodes())
    return list(Import.objects.order_by("pk"))


def posts():
    rows = Post.objects.filter(source_id__in=["1", "2"]).order_by("source_id")
    return list(rows.values_list("text", "likes", "dated", "account__description"))


def test_the_middle_import_is_undone_first(imports):
    first, second, third = imports
    undo_import(second, Progress())
    assert posts() == [("The bridge is…", 1, True, "News"), ("Undated", None, False, None)]
    assert index.find(["close"]) == []
    undo_import(first, Progress())
    assert posts() == [("The bridge is…", 1, True, "News")]
    undo_import(third, Progress())
    assert (posts(), Account.objects.count()) == ([], 0)


def test_the_others_leave_the_middle_imports_values_and_deleted_posts_stay_deleted(imports, run_jobs):
    first, second, third = imports
    for source in (third, first):
        undo_import(source, Progress())
        assert posts() == [("The bridge is closed", 9, True, "Parody"), ("Undated", None, True, None)]
    undo_import(second, Progress())
    assert (posts(), Account.objects.count()) == ([], 0)

    run_jobs()
    assert Post.objects.get(source_id="repost").deleted
    Post.objects.all().delete()
    store([make_record(id="gone")])
    assert Post.objects.get().deleted
