from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.files.base import ContentFile
from django.utils import timezone

from tests.jobs.tasks import greet
from twitrank.core.progress import Progress
from twitrank.jobs import housekeeping
from twitrank.jobs.models import Job, Upload, UploadChunk
from twitrank.jobs.queue import cancel, enqueue
from twitrank.jobs.uploads import save_upload
from twitrank.ops.expiry import MAX_DAYS, expire, start_expiry
from twitrank.people.models import Invitation
from twitrank.platforms.records import PostRecord
from twitrank.posts.models import Batch, Import, Post
from twitrank.posts.store import store

pytestmark = pytest.mark.django_db


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def test_only_the_latest_finished_jobs_are_kept_and_all_that_are_active(monkeypatch):
    monkeypatch.setattr(housekeeping, "KEPT_JOBS", 1)
    waiting, older, newer = (enqueue(greet, title="Greet") for _ in range(3))
    cancel(older)
    cancel(newer)
    housekeeping.tidy()
    assert set(Job.objects.all()) == {waiting, newer}


def test_expired_uploads_links_and_sessions_go():
    for age in (8, 0):
        Upload.objects.filter(pk=save_upload([("a.csv", ContentFile(b"a"))]).pk).update(created_at=days_ago(age))
        Invitation(created_at=days_ago(age)).issue()
        Session.objects.create(session_key=f"key-{age}", expire_date=days_ago(age - 1))
    housekeeping.tidy()
    assert [model.objects.count() for model in (Upload, UploadChunk, Invitation, Session)] == [1, 1, 1, 1]


def test_expiry_takes_old_posts_and_the_record_of_their_fetches():
    imported = Import.objects.create(name="old.csv")
    for number, (age, source) in enumerate([(40, None), (40, imported), (1, None)]):
        store([PostRecord(id=str(number), text=f"Ferry {number} is late", created_at=days_ago(age))], source)
        Batch.objects.filter(pk=Batch.objects.latest("pk").pk).update(stored_at=days_ago(age))
    assert expire(Progress(), MAX_DAYS).startswith("Removed 0 posts")
    assert expire(Progress(), 30).startswith("Removed 2 posts")
    assert Post.objects.get().source_id == "2"
    assert [batch.source for batch in Batch.objects.order_by("pk")] == [imported, None]


def test_daily_expiry_goes_on_after_a_fault(admin, run_jobs, monkeypatch):
    monkeypatch.setattr("twitrank.ops.expiry.key_at", None)
    start_expiry(30, daily=True, user=admin)
    [job] = run_jobs(may_fail=True)
    assert job.state == Job.State.FAILED and job.is_scheduled
