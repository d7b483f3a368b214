from datetime import timedelta

import pytest
from django.utils import timezone

from tests.desk.factories import answer, candidates, make_query
from tests.factories import NOON, make_record
from tests.posts.commands import run
from twitrank.core.progress import Progress
from twitrank.jobs.models import Job
from twitrank.ops.expiry import daily_expiry
from twitrank.posts.models import Account, AccountVersion, Import, Post
from twitrank.posts.store import store
from twitrank.posts.undo import undo_import

pytestmark = pytest.mark.django_db
COUNT = "Posts older than 30 days: 2 to remove, and 1 to keep because editors worked on them."


@pytest.fixture
def posts():
    answer("alex", candidates(make_query(posts=3))[0], 2)
    store([make_record(created_at=timezone.now())])


def test_the_page_counts_before_it_offers_to_remove(as_admin, posts):
    assert "Remove them" not in as_admin.get("/setup/").text
    jobs = Job.objects.count()
    page = as_admin.get("/setup/?days=30").text
    assert COUNT in page and "Remove them" in page
    assert (Post.objects.count(), Job.objects.count()) == (4, jobs)


def test_the_command_counts_without_removing_and_then_removes_that_many(posts):
    assert run("expire", "--days", 30, "--dry-run") == COUNT
    assert Post.objects.count() == 4
    assert run("expire", "--days", 30).startswith("Removed 2 posts older than 30 days, and kept 1")


def test_a_single_run_leaves_the_daily_rule_and_a_new_rule_replaces_it(as_admin, posts, run_jobs):
    as_admin.post("/setup/", {"days": 3000, "daily": "on"})
    run_jobs()
    as_admin.post("/setup/", {"days": 30, "daily": "False"})
    run_jobs()
    assert Post.objects.count() == 2
    assert daily_expiry().arguments == {"days": 3000, "daily": True}
    as_admin.post("/setup/", {"days": 90, "daily": "True"})
    assert list(Job.objects.active().filter(task="posts.expire").values_list("arguments__days", flat=True)) == [90]


def test_old_fetches_of_a_profile_are_forgotten_but_for_the_latest():
    store([make_record(followers=1)], source := Import.objects.create())
    for day in range(1, 6):
        store([make_record(followers=day * 10, created_at=NOON + timedelta(days=day))])
    run("expire", "--days", 30)
    assert sorted(AccountVersion.objects.values_list("followers", flat=True)) == [1, 50]
    undo_import(source, Progress())
    assert Account.objects.get().followers == 50
