import pytest

from tests.loopback import running_server


@pytest.fixture
def server(settings):
    settings.ALLOW_PRIVATE_ADDRESSES = True
    with running_server() as server:
        yield server
