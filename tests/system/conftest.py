"""These tests start the real commands and servers as processes of their own."""

import shutil
from contextlib import ExitStack

import pytest

from tests.benchmarks.synthetic import write_site
from tests.site import ON_POSTGRESQL, OPEN_QUERY, PASSWORD, POSTGRESQL_URL, SCORE_POSTS, Site

PEOPLE = {"admin": "ADMIN", "editor_a": "EDITOR", "editor_b": "EDITOR"}
_ADD_PEOPLE = f"""
from django.contrib.auth.hashers import make_password
from twitrank.people.models import Role, User
password = make_password({PASSWORD!r})
for name, role in {PEOPLE!r}.items():
    User.objects.update_or_create(username=name, defaults=dict(role=Role[role], password=password, is_active=True))
"""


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
        site.run("train", "ranker", "--force")  # made-up grades need not beat the starter
        site.run("train", "news")
        site.python(SCORE_POSTS + OPEN_QUERY.format(candidates=3000) + _ADD_PEOPLE)
        site.run("backup", folder / "site.zip")
        shutil.copytree(site.folder / "home", folder / "home")
    return folder / "site.zip"


@pytest.fixture
def open_site(trained_backup):
    """Opens copies of the trained site, on which all of PEOPLE can sign in."""
    with ExitStack() as sites:

        def copy(postgresql=ON_POSTGRESQL, **environment):
            site = sites.enter_context(Site(postgresql, TWITRANK_JOB_LEASE_SECONDS="6", **environment))
            if postgresql:
                site.run("restore", trained_backup)
            else:
                shutil.copytree(trained_backup.with_name("home"), site.folder / "home")
            site.people.update(PEOPLE)
            return site

        yield copy
