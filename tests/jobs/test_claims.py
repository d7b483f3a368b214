"""A job's state tells what it did, whenever it is cancelled or taken from its worker."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from tests.jobs import tasks
from twitrank.core import sql
from twitrank.jobs.execution import execute
from twitrank.jobs.models import Job, JobState, Upload
from twitrank.jobs.queue import RunAgain, cancel, enqueue, retry, revoke_claims

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def run(monkeypatch):
    def run(function, **options):
        monkeypatch.setattr(tasks, "stand_in", function)
        job = enqueue(tasks.improvise, title="Work", **options)
        assert execute(job.pk)
        return Job.objects.get(pk=job.pk)

    return run


def elsewhere(action, *arguments):
    """On a connection of its own, as another process would."""

    def act():
        try:
            return action(*arguments)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(act).result()


def names():
    return sorted(Upload.objects.values_list("name", flat=True))


def take_over():
    Job.objects.update(worker="another worker")


def write_in_a_transaction():
    with transaction.atomic():
        Upload.objects.create(name="late")


WRITES = {
    "insert": lambda: Upload.objects.create(name="late"),
    "update": lambda: Upload.objects.update(name="late"),
    "delete": lambda: Upload.objects.all().delete(),
    "plain SQL": lambda: sql.execute("WITH new AS (SELECT 'late' AS name) UPDATE jobs_upload SET name = 'late'"),
    "many rows": lambda: sql.update_rows(Upload, ("name",), [("late", Upload.objects.get().pk)]),
    "transaction": write_in_a_transaction,
}


@pytest.mark.parametrize("write", WRITES)
@pytest.mark.parametrize("lose_claim", [take_over, revoke_claims])
def test_a_job_that_has_lost_its_claim_commits_nothing(run, lose_claim, write):
    def job(progress):
        with transaction.atomic():
            Upload.objects.create(name="early")
        with suppress(ValueError), transaction.atomic():
            Upload.objects.create(name="rolled back")
            raise ValueError
        elsewhere(lose_claim)
        try:
            WRITES[write]()
        finally:
            WRITES[write]()

    assert run(job).is_active
    assert names() == ["early"]


def test_a_job_that_holds_its_claim_gets_the_keys_of_its_new_rows(run):
    job = run(lambda progress: [Upload.objects.create(name=name).pk for name in "ab"])
    assert job.message == str([Upload.objects.get(name=name).pk for name in "ab"])


def test_a_cancelled_job_is_stopping_until_it_has_recorded_how_far_it_came(run):
    def job(progress):
        try:
            elsewhere(cancel, progress.job)
            progress.report(3, 10)
            Upload.objects.create(name="more work")
        finally:
            Upload.objects.create(name=Job.objects.active().get().state)

    cancelled = run(job)
    assert (cancelled.state, cancelled.done, cancelled.is_active) == (JobState.CANCELLED, 3, False)
    assert names() == ["stopping"]


def test_a_job_that_finishes_before_it_notices_a_cancel_is_done(run):
    def job(progress):
        elsewhere(cancel, progress.job)
        progress.log("Stored")
        progress.save_checkpoint()
        return "All stored"

    done = run(job)
    assert (done.state, done.message) == (JobState.DONE, "All stored")
    assert done.log == "Stored\nIt finished before it could be cancelled.\n"


@pytest.mark.parametrize(
    ("ending", "state"),
    [
        (RunAgain(timezone.now()), JobState.CANCELLED),
        (OperationalError(), JobState.CANCELLED),
        (ValueError(), JobState.FAILED),
    ],
)
def test_cancelled_routine_work_does_not_come_back(run, ending, state):
    def job(progress):
        elsewhere(cancel, progress.job)
        raise ending

    ended = run(job, key="routine")
    assert (ended.state, ended.is_active) == (state, False)


def test_a_cancel_is_noticed_before_a_step_that_cannot_be_taken_back(run):
    def job(progress):
        progress.report(1)
        elsewhere(cancel, progress.job)
        with transaction.atomic():
            Upload.objects.create(name="result")
            progress.forbid_cancel()

    assert (run(job).state, names()) == (JobState.CANCELLED, [])


def test_after_such_a_step_a_cancel_is_refused(run, as_admin):
    def job(progress):
        progress.forbid_cancel()
        page = elsewhere(lambda: as_admin.post(f"/jobs/{progress.job.pk}/cancel/", follow=True).text)
        assert "too late to cancel" in page and ">Cancel<" not in page
        progress.report(1)

    assert run(job).state == JobState.DONE


def test_work_that_is_asked_for_while_it_stops_starts_afresh_afterwards(run, admin):
    def job(progress):
        progress.checkpoint["page"] = 7
        progress.save_checkpoint()
        cancel(progress.job)
        enqueue(tasks.improvise, title="Anew", key="work", user=admin, arguments={"days": 2})
        progress.report(1)

    again = run(job, key="work")
    assert again == Job.objects.due().get()
    assert (again.state, again.title, again.arguments, again.checkpoint) == (JobState.WAITING, "Anew", {"days": 2}, {})


def test_a_stopping_job_is_not_retried_beside_itself_and_ends_if_its_worker_dies():
    job = enqueue(tasks.greet, title="Greet")
    Job.objects.update(state=JobState.RUNNING, worker="dead", next_run_at=timezone.now() + timedelta(seconds=30))
    cancel(job)
    retry(job)
    assert not execute(job.pk)
    Job.objects.update(next_run_at=timezone.now())
    assert execute(job.pk)
    assert Job.objects.values_list("state", "log").get() == (JobState.CANCELLED, "")


def test_claims_are_revoked_only_between_transactions(run):
    seen = []

    def revoke():
        revoke_claims()
        seen.extend(names())

    revoker = threading.Thread(target=elsewhere, args=[revoke])

    def job(progress):
        with transaction.atomic():
            Upload.objects.create(name="first")
            revoker.start()
            revoker.join(0.3)
            Upload.objects.create(name="second")
        revoker.join()
        Upload.objects.create(name="late")

    assert run(job).state == JobState.WAITING
    assert seen == names() == ["first", "second"]


def test_a_write_that_waited_for_a_revocation_is_refused(run):
    revoked = threading.Event()

    @transaction.atomic
    def revoke_slowly():
        revoke_claims()
        revoked.set()
        threading.Event().wait(0.3)

    revoker = threading.Thread(target=elsewhere, args=[revoke_slowly])

    def job(progress):
        revoker.start()
        revoked.wait()
        Upload.objects.create(name="late")

    run(job)
    revoker.join()
    assert names() == []


def test_a_job_that_is_woken_in_a_transaction_does_not_run_before_the_commit(monkeypatch):
    monkeypatch.setattr(tasks, "stand_in", lambda progress: names())
    job = enqueue(tasks.improvise, title="Work", key="work")
    worker = threading.Thread(target=elsewhere, args=[execute, job.pk])
    with transaction.atomic():
        Upload.objects.create(name="new")
        enqueue(tasks.improvise, title="Work", key="work")
        worker.start()
        worker.join(0.3)
    worker.join()
    execute(job.pk)
    assert Job.objects.get().message == "['new']"
