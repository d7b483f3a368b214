"""Posts are removed, erased and moved while editors grade them and candidates are added."""

import random
import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection

from judging.desk.models import Answer
from judging.queries.candidates import add_candidates
from judging.queries.models import Candidate, Query
from tests.desk.factories import sync
from tests.factories import NOON, make_record, make_user, signed_in
from twitrank.core.progress import Progress
from twitrank.ops.expiry import expire
from twitrank.platforms.records import Deletion
from twitrank.posts.models import Import, Post, StoreState
from twitrank.posts.store import store
from twitrank.posts.undo import undo_import

POSTS, EDITORS = 1200, 4


def records(**fields):
    return [make_record(f"Flood report {number}", id=str(number), **fields) for number in range(POSTS)]


def undo_a_wrong_time(source):
    store(records(created_at=NOON - timedelta(days=9)), Import.objects.create())
    undo_import(source, Progress())


CHANGES = {
    "undo": lambda source: undo_import(source, Progress()),
    "expiry": lambda source: expire(Progress(), 30),
    "new keys": undo_a_wrong_time,
    "erasure": lambda source: [store(Deletion("x", str(n)) for n in range(start, POSTS, 12)) for start in range(12)],
}


def in_thread(pool, work, *arguments):
    def run():
        try:
            return work(*arguments)
        finally:
            connection.close()

    return pool.submit(run)


def grade_until(done, started, client, seed):
    """Each time one of the oldest candidates without a grade: those are the next to be removed."""
    acknowledged, choice = {}, random.Random(seed).choice
    waiting = Candidate.objects.filter(grade=None, erased=False).select_related("query").order_by("post")
    while not done.is_set():
        if next_to_go := list(waiting[:60]):
            candidate, token = choice(next_to_go), secrets.token_hex(16)
            reply = sync(client, candidate.query, {"token": token, "candidate": candidate.pk, "grade": 2})
            assert reply.status_code == 200
            acknowledged |= dict.fromkeys(reply.json()["saved"], candidate.pk)
            started.set()
    return acknowledged


def add_candidates_until(done):
    while not done.wait(0.05):
        add_candidates(
            Query.objects.create(words="flood"), Post.objects.order_by("pk").values_list("pk", flat=True)[:50]
        )


@pytest.mark.parametrize("change", CHANGES)
def test_no_acknowledged_grade_is_lost_and_nothing_deadlocks(transactional_db, change):
    keys = store(records(), source := Import.objects.create()).keys
    for words in ("flood", "report"):
        add_candidates(Query.objects.create(words=words), keys)
    clients = [signed_in(make_user(f"editor_{number}")) for number in range(EDITORS)]
    done, started = threading.Event(), threading.Event()

    with ThreadPoolExecutor(EDITORS + 1) as pool:
        editors = [in_thread(pool, grade_until, done, started, client, seed) for seed, client in enumerate(clients)]
        adding = in_thread(pool, add_candidates_until, done)
        try:
            assert started.wait(60)
            CHANGES[change](source)
        finally:
            done.set()

    adding.result()
    acknowledged = {token: key for editor in editors for token, key in editor.result().items()}
    assert acknowledged and dict(Answer.objects.values_list("token", "candidate")) == acknowledged
    assert StoreState.current().posts == Post.objects.count()
    assert not Candidate.objects.filter(post__deleted=True, erased=False).exists()
    if change in ("undo", "expiry"):
        assert not Post.objects.exclude(pk__in=Answer.objects.values("candidate__post")).exists()
