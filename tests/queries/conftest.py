from datetime import timedelta

import pytest

from judging.queries import draws


@pytest.fixture(autouse=True)
def _top_up_at_once(monkeypatch):
    monkeypatch.setattr(draws, "TOP_UP_DELAY", timedelta(0))
