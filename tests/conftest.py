import os
from contextlib import nullcontext
from pathlib import Path

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import settings as hypothesis_settings

from tests.factories import make_user, restart_clock, signed_in
from tests.live_requests import RequestGate
from twitrank.core.caching import clear_caches
from twitrank.jobs.execution import execute
from twitrank.jobs.models import Job
from twitrank.people.models import Role
from twitrank.posts import index

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
hypothesis_settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_sessionfinish(session):
    """CI provides everything that a test may need, so there a skip is a failure."""
    if os.environ.get("NO_SKIPS") and session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def _start_clean(request):
    cache.clear()
    clear_caches()
    restart_clock()
    marker = request.node.get_closest_marker("django_db")
    commits = {"transactional_db", "live_server"} & set(request.fixturenames) or (
        marker and marker.kwargs.get("transaction")
    )
    if commits:
        request.getfixturevalue("transactional_db")
    with request.getfixturevalue("_request_gate") if "live_server" in request.fixturenames else nullcontext():
        yield
    if commits:
        index.backend().rebuild([])  # Django empties only the tables that have models


@pytest.fixture(scope="session")
def _request_gate(live_server):
    server = live_server.thread.httpd
    server.set_app(gate := RequestGate(server.get_app()))
    return gate


@pytest.fixture(scope="session")
def shared():
    """The folder of real posts, replies and feeds that sits beside the checkout."""
    if not (SHARED / "samples").is_dir():
        pytest.skip("needs ../shared, the folder of real samples and benchmark data")
    return SHARED


@pytest.fixture
def admin(db):
    return make_user("admin", Role.ADMIN)


@pytest.fixture
def editor(db):
    return make_user("editor", Role.EDITOR)


@pytest.fixture
def reader(db):
    return make_user("reader", Role.READER)


@pytest.fixture
def as_admin(admin):
    return signed_in(admin)


@pytest.fixture
def as_editor(editor):
    return signed_in(editor)


@pytest.fixture
def as_reader(reader):
    return signed_in(reader)


@pytest.fixture
def run_jobs(db):
    """Runs due jobs, and what they ask for in turn, as a worker would. Returns them, and fails if one failed."""

    def run(may_fail=False):
        ran = []
        while True:
            while connection.run_on_commit:  # a test's transaction never commits
                connection.run_on_commit.pop(0)[1]()
            job = Job.objects.due().first()
            if job is None:
                return ran
            assert len(ran) < 500, f"{job} never stops being due"
            execute(job.pk)
            job.refresh_from_db()
            assert may_fail or job.state != Job.State.FAILED, job.message
            ran.append(job)

    return run


@pytest.fixture
def count_queries(db):
    def count(client, url):
        client.get(url)  # fills what is cached
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200
        return len(queries)

    return count
