"""Many rows at once take another way on PostgreSQL than a few, and must come out the same."""

from datetime import UTC, datetime

import pytest
from django.db import DataError, connection, transaction

from twitrank.core import sql
from twitrank.core.instances import by_key
from twitrank.jobs.models import Job

pytestmark = pytest.mark.django_db
WHEN = datetime(2026, 3, 1, 12, 30, 5, 123456, UTC)
TITLES = ["NULL", "", 'a "quoted", {braced} \\ one', "100% 地震", "%s"]


def make_jobs(count):
    return Job.objects.bulk_create(Job(task="t", arguments={"number": [number]}) for number in range(count))


@pytest.mark.parametrize("count", [5, 50])
def test_updated_rows_hold_exactly_what_was_given(count):
    untouched, *jobs = make_jobs(count + 1)
    wanted = {job.pk: (TITLES[n % 5], n % 2 == 0, n, WHEN if n % 3 else None) for n, job in enumerate(jobs)}
    fields = ("title", "recurring", "failures", "started_at")
    sql.update_rows(Job, fields, [(*values[:3], sql.db_time(values[3]), key) for key, values in wanted.items()])
    stored = {key: tuple(values) for key, *values in Job.objects.values_list("pk", *fields)}
    assert stored == wanted | {untouched.pk: ("", False, 0, None)}


def test_a_text_that_is_too_long_is_never_cut_short():
    rows = [("x" * 11, job.pk) for job in make_jobs(50)]
    if connection.vendor == "sqlite":
        sql.update_rows(Job, ("queue",), rows)
    else:
        with pytest.raises(DataError), transaction.atomic():
            sql.update_rows(Job, ("queue",), rows)
    assert not Job.objects.filter(queue="x" * 10).exists()


def test_instances_by_plain_sql_equal_the_orms():
    job, _ = make_jobs(2)
    Job.objects.update(started_at=WHEN, recurring=True)
    [found] = by_key(Job, [job.pk]).values()
    values = {name: value for name, value in vars(found).items() if name != "_state"}
    assert values == Job.objects.values().get(pk=job.pk)
    assert found.recurring is True
