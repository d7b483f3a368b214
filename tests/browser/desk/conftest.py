import pytest

from tests.browser.desk.steps import load
from tests.desk.factories import make_query


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser_name(request):
    """Both, since browsers differ most in their drop-downs."""
    return request.param


@pytest.fixture
def query(live_server):
    """Its posts are shown from number 11 down to number 0."""
    return make_query(posts=12)


@pytest.fixture
def page(page_for, editor, query):
    return load(page_for(editor), "/judge/")
