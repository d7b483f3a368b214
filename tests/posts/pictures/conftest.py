import pytest

from tests.loopback import running_server
from tests.posts.pictures.hosts import wait_for_fetches


@pytest.fixture
def host(settings, transactional_db):
    """A picture host on loopback, from which the site may fetch."""
    settings.FETCH_PICTURES = settings.ALLOW_PRIVATE_ADDRESSES = True
    with running_server() as server:
        yield server
        wait_for_fetches()
