from datetime import timedelta

import pytest

from judging.queries import gathering
from tests.loopback import running_server


@pytest.fixture
def server(settings):
    settings.ALLOW_PRIVATE_ADDRESSES = True
    with running_server() as server:
        yield server


@pytest.fixture(autouse=True)
def _top_up_at_once(monkeypatch):
    monkeypatch.setattr(gathering, "TOP_UP_DELAY", timedelta(0))
