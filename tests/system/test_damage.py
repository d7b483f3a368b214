"""Pages of the SQLite file are zeroed, as by a failing disk."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest
import requests

from tests.site import Site, wait_for
from tests.system.test_backup import PLANT_KEY, READ_KEY, emptied, rewritten, rows_in, rows_of

PAGE = 4096
REMEDY = "The database file is damaged"
# Prints the pages that can be zeroed unnoticed.
ZERO_EACH_PAGE = f"""
from django.db import connection
from twitrank.ops.integrity import database_file, find_damage
connection.cursor().execute("VACUUM")  # free pages hold nothing
connection.close()
whole = database_file().read_bytes()
assert not find_damage()
for start in range(0, len(whole), {PAGE}):
    database_file().write_bytes(whole[:start] + bytes({PAGE}) + whole[start + {PAGE}:])
    if not find_damage():
        print(start // {PAGE} + 1)
"""


@pytest.fixture
def site(open_site):
    return open_site(postgresql=False)


def database_of(site):
    return site.folder / "home" / "twitrank.sqlite3"


def overwrite(site, start, size):
    with database_of(site).open("r+b") as file:
        file.seek(start)
        file.write(bytes(size))


def zero_root_page(site, table):
    """That of sqlite_schema is the file's first."""
    with closing(sqlite3.connect(database_of(site))) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        roots = {"sqlite_schema": 1} | dict(database.execute("SELECT name, rootpage FROM sqlite_schema"))
    overwrite(site, (roots[table] - 1) * PAGE, PAGE)


def health(site):
    return requests.get(f"{site.url}/health/")


def test_any_zeroed_page_is_found(request):
    with Site() as site:
        site.run("restore", request.config.rootpath / "tests" / "upgrade" / "format-1" / "backup.zip")
        assert site.python(ZERO_EACH_PAGE) == ""


@pytest.mark.parametrize("table", ["sqlite_schema", "posts_post"])
def test_a_running_site_names_the_damage_and_is_restored_without_stopping(site, trained_backup, table):
    site.serve("--web-only")
    admin = site.sign_in()
    zero_root_page(site, table)
    damaged = database_of(site).read_bytes()

    wait_for(lambda: health(site).status_code == 503, "the check")
    assert health(site).json()["database"] == "damaged" and "twitrank restore" in health(site).json()["cause"]
    result = site.attempt("export", "posts")
    assert result.returncode == 1 and result.stderr.startswith(REMEDY) and result.stderr.count("\n") == 1
    if table == "posts_post":  # the server has the first page in memory
        page = admin.get(f"{site.url}/search/?q=the")
        assert page.status_code == 503 and REMEDY in page.text

    site.run("restore", trained_backup)
    [aside] = (site.folder / "home").glob("damaged-*.sqlite3")
    assert aside.read_bytes() == damaged
    wait_for(lambda: health(site).ok, "the check")
    assert site.sign_in().get(f"{site.url}/api/search?q=the").json()["results"]
    assert "Traceback" not in site.log


@pytest.mark.parametrize("harm", ["first page", "cut short"])
def test_a_stopped_site_is_restored_whole(site, trained_backup, harm):
    if harm == "first page":
        zero_root_page(site, "sqlite_schema")
    else:
        os.truncate(database_of(site), 100 * PAGE + 7)
    assert site.attempt("serve", "--port", site.port).stderr.startswith(REMEDY)
    assert "platform keys" in site.attempt("restore", trained_backup).stderr
    assert rows_in(site) == rows_of(trained_backup)


def test_keys_that_can_be_read_are_kept_and_a_bad_backup_changes_nothing(site, trained_backup):
    site.python(PLANT_KEY)
    zero_root_page(site, "posts_post")
    damaged = database_of(site).read_bytes()
    short = rewritten(trained_backup, site.folder / "short.zip", emptied("desk_answer"))
    assert "Nothing was changed" in site.attempt("restore", short).stderr
    assert database_of(site).read_bytes() == damaged

    site.run("restore", trained_backup)
    assert site.python(READ_KEY) == "s3cr3t\n"


def test_a_blanked_value_never_replaces_a_good_backup_and_is_blamed_for_a_fault(site, trained_backup):
    with closing(sqlite3.connect(database_of(site))) as database, database:
        database.execute(
            "UPDATE registry_modelversion SET arrays = CAST(substr(arrays, 1, 99) || zeroblob(4092) AS BLOB)"
        )
    kept = shutil.copy(trained_backup, site.folder / "kept.zip")
    assert site.attempt("backup", kept).stderr.startswith(REMEDY)
    assert kept.read_bytes() == trained_backup.read_bytes()
    assert site.attempt("shell", "--command", "raise TypeError").stderr.startswith(REMEDY)
