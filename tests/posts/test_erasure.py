from itertools import permutations
from pathlib import Path

import pytest
from django.db import connection
from msgspec.structs import replace

from tests.factories import make_record
from tests.posts.commands import import_file, run, undo
from tests.posts.formats.helpers import save
from twitrank.platforms.records import Deletion
from twitrank.posts import erasure, index
from twitrank.posts.models import Import, Post, PostVersion, Tombstone
from twitrank.posts.models.posts import IS_REPOST
from twitrank.posts.store import store

pytestmark = pytest.mark.django_db
WORDS = "Zanzibar marmalade was spilled all over the harbour road"
POSTS = f"id,platform,created_at,text,author,link\n1,x,2020-03-01,{WORDS},ann,https://example.org/zanzibar\n"
NOTICE = '{"delete": {"status": {"id_str": "1"}}}\n'


def texts():
    return dict(Post.objects.values_list("source_id", "text"))


def assert_no_trace():
    assert "zanzibar" not in str([list(model.objects.values()) for model in (Post, PostVersion)]).lower()
    assert index.find(["zanzibar"]) == []


@pytest.fixture
def posts(tmp_path):
    return save(tmp_path, POSTS)


@pytest.fixture
def notice(tmp_path):
    (path := tmp_path / "notice.jsonl").write_text(NOTICE)
    return path


def test_a_deleted_post_does_not_come_back_after_undoing_it_and_its_notice(posts, notice):
    for source in (import_file(posts), import_file(notice)):
        if source.can_be_undone:
            undo(source)
    assert texts() == {}
    assert import_file(posts).erased == 1
    assert texts() == {"1": ""} and Post.objects.get().deleted
    assert_no_trace()


def test_a_deleted_post_expires_and_does_not_come_back(posts, notice):
    import_file(posts), import_file(notice)
    assert run("expire", "--days", 30).startswith("Removed 1 post ")
    import_file(posts)
    assert_no_trace()


def test_a_notice_that_comes_before_its_post_is_kept(posts, notice):
    import_file(notice), import_file(posts)
    assert texts() == {"1": ""}
    assert_no_trace()


def test_no_version_keeps_the_words_and_no_undo_brings_them_back(posts, notice):
    imports = [import_file(posts), import_file(posts), import_file(notice), import_file(posts)]
    assert_no_trace()
    for source in imports[:2]:
        undo(source)
        assert texts() == {"1": ""} and Post.objects.get().deleted


def test_a_notice_knows_both_of_weibos_spellings_and_no_other_platform():
    store([Deletion("weibo", "z0JH2lOMb")])
    store([make_record(id="3501756485200075", platform=platform) for platform in ("x", "weibo")])
    assert dict(Post.objects.values_list("platform", "deleted")) == {"x": False, "weibo": True}


REPOSTS = [
    ("x", f"RT @ann: {WORDS}", "1", ""),
    ("x", "RT @ann: Zanzibar marmalade was spilled all over the…", "1", ""),
    ("x", WORDS, "1", ""),
    ("x", f"RT @Ann: {WORDS} https://t.co/abc", "", ""),
    ("x", f"Oh no RT @ann: {WORDS}", "1", "Oh no RT @ann: …"),
    ("x", f"Oh no RT @ann: {WORDS}", "", "Oh no RT @ann: …"),
    ("mastodon", f"RT @ann@b.social: {WORDS}", "1", ""),
    ("weibo", f"转发微博//@ann:{WORDS}", "1", ""),
    ("weibo", f"太可惜了//@bob:真的吗//@ann:{WORDS}", "1", "太可惜了//@bob:真的吗//@ann:…"),
    ("weibo", f"太可惜了//@ann:{WORDS}", "99", "太可惜了//@ann:…"),
    ("weibo", "太可惜了", "1", "太可惜了"),
]


@pytest.mark.parametrize(("platform", "text", "repost_of", "left"), REPOSTS)
def test_a_repost_loses_the_deleted_words_whichever_comes_first(platform, text, repost_of, left):
    original = make_record(WORDS, id="1", platform=platform, author="ann")
    repost = make_record(text, id="2", platform=platform, author="bob", repost_of=repost_of)
    orders = list(permutations([original, repost, Deletion(platform, "1")]))
    for batches in [*([[record] for record in order] for order in orders), *([order] for order in orders)]:
        for records in [*batches, *batches]:
            store(records, Import.objects.create())
            if len(texts()) == 2 and Tombstone.objects.exists():
                assert texts() == {"1": "", "2": left}
                assert_no_trace()
        assert Post.objects.get(source_id="2").deleted == (not left)
        Post.objects.all().delete(), Tombstone.objects.all().delete(), index.backend().rebuild([])


def test_a_repost_is_erased_though_its_original_was_never_stored():
    store([make_record(f"RT @ann: {WORDS}", repost_of="1"), Deletion("x", "1")])
    store([make_record(f"RT @ann: {WORDS}", repost_of="1")])
    assert list(Post.objects.values_list("deleted", flat=True)) == [True, True]


def test_a_quote_without_a_marker_loses_the_words_and_a_comment_stays():
    store([make_record(WORDS, id="1"), Deletion("x", "1")])
    store([make_record(f"Look: “{WORDS}”", id="2", repost_of="1"), make_record("So sad", id="3", repost_of="1")])
    assert texts() == {"1": "", "2": "Look: “…", "3": "So sad"}


def test_the_same_words_by_others_and_reposts_of_a_post_written_again_stay():
    others = [
        make_record(WORDS, author="bob"),
        make_record(f"RT @bob: {WORDS}"),
        make_record(WORDS, id="5", author="ann"),
        make_record(f"RT @ann: {WORDS}", repost_of="5"),
    ]
    store([make_record(WORDS, id="1", author="ann"), *others, Deletion("x", "1")])
    assert texts() == {"1": ""} | {record.id: record.text for record in others}


def test_a_post_that_turns_out_to_be_a_repost_is_erased():
    repost = make_record(f"RT @ann: {WORDS}")
    store([repost, Deletion("x", "1")])
    store([replace(repost, repost_of="1")])
    assert_no_trace()


def test_only_the_latest_notices_of_a_stream_are_kept_unless_they_met_a_post(monkeypatch):
    monkeypatch.setattr(erasure, "STREAM_NOTICES_KEPT", 3)
    store([make_record(id="stored")])
    for post_id in ("stored", "late", *"abcde"):
        erasure.follow_deletions([Deletion("x", post_id)], for_good=False)
        if post_id == "a":
            store([make_record(id="late")])
    assert Tombstone.objects.count() == 2 + 3
    Post.objects.all().delete()
    store([make_record(id=post_id) for post_id in ("stored", "late", "b", "c", "e")])
    assert list(Post.objects.filter(deleted=False).values_list("source_id", flat=True)) == ["b"]


def test_reposts_are_found_by_an_index(transactional_db, tmp_path):
    import_file(save(tmp_path, "id,text,repost_of\n" + "".join(f"{n},{'word ' * 50},{n + 1}\n" for n in range(3000))))
    assert " reposts" in Post.objects.filter(IS_REPOST, repost_of__in=["1", "2"]).explain()


def test_restoring_an_older_backup_brings_no_deleted_post_back(transactional_db, posts, notice, tmp_path, settings):
    settings.HOME = tmp_path
    import_file(posts)
    run("backup", tmp_path / "site.zip")
    import_file(notice)
    run("restore", tmp_path / "site.zip")
    assert texts() == {"1": ""}
    assert_no_trace()


def files_with(word):
    database = Path(connection.settings_dict["NAME"])
    return [path.name for path in database.parent.glob(f"{database.name}*") if word in path.read_bytes().lower()]


def others(count):
    return "".join(f"{n},x,2020-03-02,Report {n} of the flood number{n},bob,\n" for n in range(2, count + 2))


if connection.vendor == "sqlite":

    @pytest.mark.parametrize("count", [0, 6000])
    @pytest.mark.parametrize("notice_first", [False, True])
    def test_an_imported_notice_takes_the_words_out_of_the_files(
        transactional_db, tmp_path, notice, count, notice_first
    ):
        posts = save(tmp_path, POSTS + others(count))
        for path in [notice, posts] if notice_first else [posts, posts, notice]:
            import_file(path)
        assert files_with(b"harbour") == files_with(b"anzibar") == files_with(b"armalad") == []
        assert len(index.find(["flood"], limit=10_000)) == count

    def test_a_job_takes_a_fetched_deletions_words_out_of_the_files(transactional_db, run_jobs):
        store([make_record(WORDS, id="1"), make_record()])
        assert files_with(b"armalad")
        store([Deletion("x", "1")])
        run_jobs()
        assert files_with(b"armalad") == []
