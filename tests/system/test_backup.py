import json
import zipfile

import pytest

from tests.site import Site
from twitrank.ops.backup.archive import read_manifest, read_table

PLANT_KEY = "from judging.sources.connections import save_keys; save_keys('x', {'bearer_token': 's3cr3t'})"
READ_KEY = """
from judging.sources.models import PlatformKey
from twitrank.core.encryption import decrypt
print(decrypt(PlatformKey.objects.get().keys)["bearer_token"])
"""
_BACKING_UP = """
from django.conf import settings
from twitrank.ops.backup.restore import restore_backup
from twitrank.ops.backup.snapshot import save_backup
from twitrank.core.progress import Progress
file = settings.HOME / "site.zip"
"""
FAIL_LATE_THEN_ADD = f"""{_BACKING_UP}
from unittest.mock import patch
from twitrank.people.models import User
save_backup(file, Progress())
User.objects.create(username="first")
User.objects.create(username="second")
with patch("twitrank.posts.index.backend", side_effect=KeyboardInterrupt):
    try:
        restore_backup(file, Progress())
    except KeyboardInterrupt:
        User.objects.create(username="third")
print(sorted(User.objects.values_list("username", flat=True)))
"""
RESTORE_A_RUNNING_JOB = f"""{_BACKING_UP}
from django.utils import timezone
from twitrank.jobs.models import Job
Job.objects.create(state="running", worker="still alive", next_run_at=timezone.now())
save_backup(file, Progress())
restore_backup(file, Progress())
print(list(Job.objects.due().values_list("state", "worker")))
"""


def rows_of(path):
    with zipfile.ZipFile(path) as archive:
        tables = read_manifest(archive)["tables"]
        # By their text form, since databases differ in how they sort text keys and the keys of JSON objects.
        return {
            table: sorted(
                json.dumps(row, sort_keys=True, default=repr) for rows in read_table(archive, table) for row in rows
            )
            for table in tables
        }


def rows_in(site):
    site.run("backup", site.folder / "now.zip")
    return rows_of(site.folder / "now.zip")


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return target


def with_migration(name):
    def change(member, content):
        if member != "manifest.json":
            return content
        manifest = json.loads(content)
        manifest["migrations"]["posts"] = name
        return json.dumps(manifest)

    return change


def emptied(table):
    return lambda member, content: b"" if member == f"{table}.msgpack" else content


@pytest.fixture
def site(open_site):
    return open_site()


def test_a_site_moves_to_postgresql_and_back_with_every_row_equal(needs_postgresql, trained_backup):
    original = rows_of(trained_backup)
    assert len(original["posts_post"]) == 6000 and original["desk_answer"] and original["news_story"]
    with Site(postgresql=True) as server, Site() as laptop:
        server.run("restore", trained_backup)
        assert rows_in(server) == original
        laptop.run("restore", server.folder / "now.zip")
        assert rows_in(laptop) == original
        assert server.run("export", "run") == laptop.run("export", "run")


def test_a_running_site_is_restored_and_keeps_what_it_held_in_a_file(site, trained_backup):
    (site.folder / "late.csv").write_text("text\nA zeppelin has landed\n")
    site.run("import", site.folder / "late.csv")
    site.serve("--web-only")
    assert site.sign_in().get(f"{site.url}/api/search?q=zeppelin").json()["results"]

    site.run("restore", trained_backup)
    assert not any(log.stat().st_size for log in (site.folder / "home").glob("*-wal"))
    assert not site.sign_in().get(f"{site.url}/api/search?q=zeppelin").json()["results"]

    site.run("restore", *(site.folder / "home").glob("before-restore-*.zip"))
    assert site.sign_in().get(f"{site.url}/api/search?q=zeppelin").json()["results"]


def test_keys_are_neither_saved_nor_lost(site):
    site.python(PLANT_KEY)
    assert "sources_platformkey" not in rows_in(site)
    site.run("restore", site.folder / "now.zip")
    assert site.python(READ_KEY) == "s3cr3t\n"


def test_a_file_that_cannot_be_restored_changes_nothing(site, trained_backup):
    def cut_short(member, content):
        return content[: len(content) // 2] if member == "posts_post.msgpack" else content

    (site.folder / "notes.txt").write_text("not a backup")
    causes = {
        site.folder / "notes.txt": "not a TwitRank backup",
        rewritten(trained_backup, site.folder / "cut.zip", cut_short): "damaged",
        rewritten(trained_backup, site.folder / "short.zip", emptied("desk_answer")): "desk_answer lacks",
        rewritten(trained_backup, site.folder / "new.zip", with_migration("0099_future")): "newer TwitRank",
    }
    for path, cause in causes.items():
        result = site.attempt("restore", path)
        assert result.returncode == 1 and cause in result.stderr
    assert rows_in(site) == rows_of(trained_backup)


def test_a_restore_that_fails_at_its_last_step_leaves_new_keys_free(needs_postgresql):
    with Site(postgresql=True) as site:
        assert site.python(FAIL_LATE_THEN_ADD) == "['first', 'second', 'third']\n"


def test_a_job_that_ran_during_the_backup_is_taken_from_its_worker():
    with Site() as site:
        assert site.python(RESTORE_A_RUNNING_JOB) == "[('waiting', '')]\n"
