import pytest
from django.utils import timezone

from ranking.inbox.destinations import add_destination
from ranking.inbox.transport import dispatch
from tests.inbox.servers import certified, running_mailbox, running_webhook
from twitrank.jobs.models import Job


@pytest.fixture(autouse=True)
def _loopback_allowed(settings):
    settings.ALLOW_PRIVATE_ADDRESSES = True


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(dispatch, "TIME_LIMIT", 0.3)


@pytest.fixture(scope="session")
def tls(tmp_path_factory):
    return certified(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def webhook():
    with running_webhook() as server:
        yield server


@pytest.fixture
def mailbox():
    with running_mailbox() as server:
        yield server


@pytest.fixture
def hook(db, webhook):
    return add_destination(webhook.url, "Desk hook")


@pytest.fixture
def deliver(run_jobs):
    """Runs each delivery job as if its pause were over."""

    def run():
        Job.objects.active().filter(task="inbox.deliver").update(next_run_at=timezone.now())
        return run_jobs(may_fail=True)

    return run
