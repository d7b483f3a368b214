"""What a restore must not bring back, and what must not outlive it."""

import re
import threading
import time
from contextlib import ExitStack

import psycopg
import requests

from tests.site import ON_POSTGRESQL, PASSWORD, Site, wait_for

PERSON = "from twitrank.people.models import User; print(User.objects.get(username={!r}).pk)"
POSTS = "from twitrank.posts.models import Post; print(Post.objects.count())"
RELEASED_BACKUP = "tests/upgrade/format-1/backup.zip"


def make_token(site, session, label):
    return re.search(r"\?token=([\w-]+)", session.post(f"{site.url}/account/", {"label": label}).text)[1]


def is_signed_in(site, session):
    return session.get(f"{site.url}/account/", allow_redirects=False).status_code == 200


def test_sessions_and_tokens_that_had_ended_stay_ended():
    with Site(ON_POSTGRESQL) as site:
        site.serve("--web-only")
        admin, leaver, robbed = site.sign_in(), site.sign_in("leaver", "editor"), site.sign_in("robbed", "editor")
        thief = site.sign_in("robbed")
        owners = {"revoked": admin, "kept": admin, "of the leaver": leaver, "stolen": thief}
        tokens = {label: make_token(site, session, label) for label, session in owners.items()}
        site.run("backup", site.folder / "site.zip")

        newcomer = site.sign_in("newcomer", "admin")
        tokens["of the newcomer"] = make_token(site, newcomer, "new")
        newcomers_id = int(site.python(PERSON.format("newcomer")))
        admin.post(site.url + re.search(r"/account/tokens/\d+/revoke/", admin.get(f"{site.url}/account/").text)[0])
        admin.post(f"{site.url}/people/{int(site.python(PERSON.format('leaver')))}/", {"remove": ""})
        new_password = dict.fromkeys(("new_password1", "new_password2"), "quite another password")
        robbed.post(f"{site.url}/account/", new_password | {"old_password": PASSWORD})

        assert "leaver had been removed" in site.attempt("restore", site.folder / "site.zip").stderr
        site.sign_in("successor", "admin")
        assert int(site.python(PERSON.format("successor"))) > newcomers_id
        assert [is_signed_in(site, each) for each in (admin, leaver, thief, newcomer)] == [True, False, False, False]
        working = [label for label, token in tokens.items() if requests.get(f"{site.url}/api/news?token={token}").ok]
        assert working == ["kept"]


def test_an_import_that_is_under_way_stops_and_leaves_nothing():
    with Site(ON_POSTGRESQL) as site:
        site.run("backup", site.folder / "empty.zip")
        file = site.folder / "posts.csv"
        file.write_text("id,text\n" + "".join(f"n{n},Report {n} from the quay\n" for n in range(1_000_000)))
        importer = site.start("import", file)
        wait_for(lambda: int(site.python(POSTS)), "the first posts")

        site.run("restore", site.folder / "empty.zip")
        assert importer.wait(120) == 1 and site.log.startswith("The site was restored")
        assert int(site.python(POSTS)) == 0 and site.run("import", "--list") == ""


def test_restores_on_a_busy_postgresql_site_meet_no_deadlock(needs_postgresql, request):
    """Transactions take the same two tables in opposite orders, so any one order of locking would deadlock."""
    failures, stop = [], threading.Event()

    def keep_writing(url, tables):
        with psycopg.connect(url) as database:
            while not stop.is_set():
                try:
                    for table in tables:
                        database.execute(f"DELETE FROM {table} WHERE false")
                        time.sleep(0.05)
                    database.commit()
                except psycopg.errors.QueryCanceled:
                    database.rollback()
                except psycopg.Error as error:
                    return failures.append(error)

    with Site(postgresql=True) as site, ExitStack() as busy:
        site.run("backup", site.folder / "site.zip")
        for tables in (("posts_post", "desk_answer"), ("desk_answer", "posts_post")):
            writer = threading.Thread(target=keep_writing, args=[site.environment["DATABASE_URL"], tables])
            writer.start()
            busy.callback(writer.join)
        busy.callback(stop.set)
        for backup in (site.folder / "site.zip", request.config.rootpath / RELEASED_BACKUP, site.folder / "site.zip"):
            site.run("restore", backup)
    assert failures == []
