"""These tests start the real commands and servers as processes of their own."""

import pytest

from tests.benchmarks.synthetic import write_site
from tests.site import OPEN_QUERY, POSTGRESQL_URL, SCORE_POSTS, Site


@pytest.fixture(scope="session")
def needs_postgresql():
    if not POSTGRESQL_URL:
        pytest.skip("needs PostgreSQL: set TEST_POSTGRESQL_URL or DATABASE_URL")


@pytest.fixture(scope="session")
def trained_backup(tmp_path_factory):
    """A backup of a site with 6,000 made-up posts, grades, ungraded candidates, stories and both models live."""
    folder = tmp_path_factory.mktemp("trained")
    files = write_site(folder, 6000)
    with Site() as site:
        site.run("import", files.posts, files.collection, "--headlines", files.headlines)
        site.run("train", "ranker")
        site.run("train", "news")
        site.python(SCORE_POSTS + OPEN_QUERY.format(candidates=3000))
        site.run("backup", folder / "site.zip")
    return folder / "site.zip"
