from datetime import timedelta

import pytest
from django.utils import timezone

from tests.jobs import tasks
from twitrank.jobs.execution import MAX_INTERRUPTIONS, execute
from twitrank.jobs.models import Job, JobState
from twitrank.jobs.queue import enqueue

pytestmark = pytest.mark.django_db


def ask(name, /, key="", at=None, user=None, **arguments):
    return enqueue(getattr(tasks, name), title=name, key=key, at=at, user=user, arguments=arguments)


def run(job):
    assert execute(job.pk)
    job.refresh_from_db()
    return job


def test_a_job_keeps_its_result_and_log_and_runs_once(as_admin):
    job = run(ask("greet", name="<desk>"))
    assert (job.state, job.message, job.log) == (JobState.DONE, "Hello, <desk>", "half way\n")
    assert not execute(job.pk)
    assert "Hello, &lt;desk&gt;" in as_admin.get(job.get_absolute_url()).text


@pytest.mark.parametrize(
    ("how", "cause"), [("user", "There are no grades yet."), ("full", "The disk is full"), ("bug", "token=[hidden]")]
)
def test_a_failure_shows_its_cause(how, cause):
    job = run(ask("fail", how=how))
    assert job.state == JobState.FAILED and cause in job.message


def test_a_retry_starts_from_the_checkpoint(as_admin):
    job = run(ask("fail", how="user"))
    as_admin.post(f"/jobs/{job.pk}/retry/")
    assert run(job).checkpoint == {"reached": 2}


def test_a_database_outage_is_tried_again_but_not_for_ever():
    job, states = ask("fail", how="outage"), []
    for _ in range(MAX_INTERRUPTIONS):
        Job.objects.update(next_run_at=timezone.now())
        states.append(run(job).state)
    assert states == [JobState.WAITING, JobState.WAITING, JobState.FAILED]


def test_a_rate_limit_reschedules_the_job_with_its_place(as_admin):
    job = run(ask("wait_for_limit"))
    assert job.is_scheduled and job.message == "Rate limit"
    assert not execute(job.pk)
    as_admin.post(f"/jobs/{job.pk}/retry/")
    assert run(job).message == "Resumed at 7"


def test_a_worker_that_is_stopped_hands_its_job_back():
    job = ask("fail", how="stop")
    with pytest.raises(SystemExit):
        execute(job.pk)
    assert Job.objects.due().get().interruptions == 0


def test_a_running_job_is_taken_over_only_once_its_lease_has_ended():
    job = ask("greet")
    Job.objects.update(state=JobState.RUNNING, worker="elsewhere", next_run_at=timezone.now() + timedelta(seconds=30))
    assert not execute(job.pk)
    Job.objects.update(next_run_at=timezone.now())
    assert run(job).state == JobState.DONE


def test_a_job_that_keeps_killing_its_worker_is_given_up():
    job = ask("greet")
    Job.objects.update(state=JobState.RUNNING, interruptions=MAX_INTERRUPTIONS - 1)
    assert run(job).state == JobState.FAILED and "worker died" in job.message


def test_one_key_is_one_job_at_the_earliest_time_asked():
    later = ask("greet", key="k", at=timezone.now() + timedelta(hours=1))
    assert ask("greet", key="k") == later == Job.objects.due().get()


def test_work_asked_for_during_its_run_is_run_again():
    assert run(ask("be_asked_again", key="again")).state == JobState.WAITING
    assert Job.objects.count() == 1


def test_routine_work_leaves_one_record_and_a_persons_jobs_all_stay(admin):
    for _ in range(3):
        run(ask("greet", key="routine"))
        run(ask("greet", key="asked", user=admin))
    assert (Job.objects.filter(key="routine").count(), Job.objects.filter(key="asked").count()) == (1, 3)


def test_a_cancelled_job_stops_at_its_next_report():
    job = run(ask("be_cancelled"))
    assert (job.state, job.message) == (JobState.CANCELLED, "")


def test_a_waiting_job_can_be_cancelled_from_its_page(as_admin):
    job = ask("greet")
    as_admin.post(f"/jobs/{job.pk}/cancel/")
    assert not execute(job.pk)


def test_the_list_costs_the_same_for_any_number_of_jobs(as_admin, admin, count_queries):
    ask("greet", user=admin)
    few = count_queries(as_admin, "/jobs/")
    for _ in range(5):
        ask("greet", user=admin)
    assert count_queries(as_admin, "/jobs/") == few


@pytest.mark.parametrize("how", ["bug", "full"])
def test_routine_work_shows_a_fault_and_tries_again_ever_more_slowly(as_admin, how):
    job, minutes = ask("fail", key="poll", how=how), []
    for _ in range(3):
        Job.objects.update(next_run_at=timezone.now())
        minutes.append(round((run(job).next_run_at - timezone.now()) / timedelta(minutes=1)))
    assert (job.state, minutes) == (JobState.FAILED, [1, 2, 4])
    page = as_admin.get(job.get_absolute_url()).text
    assert "Failed" in page and "next run" in page and "Run now" in page
    assert ask("fail", key="poll", how=how) == Job.objects.due().get()


def test_routine_work_outlives_its_workers():
    job = ask("greet", key="poll")
    Job.objects.update(state=JobState.RUNNING, interruptions=MAX_INTERRUPTIONS - 1)
    assert run(job).state == JobState.FAILED
    Job.objects.active().update(next_run_at=timezone.now())
    assert (run(job).state, job.failures) == (JobState.DONE, 0)


def test_a_refusal_ends_routine_work_and_any_fault_ends_a_persons_job(admin):
    assert not run(ask("fail", key="poll", how="user")).is_active
    assert not run(ask("fail", key="train", user=admin, how="bug")).is_active


def test_a_wrong_statement_is_a_fault_and_no_outage(transactional_db):
    assert "A fault in TwitRank" in run(ask("misspell_a_table")).message
