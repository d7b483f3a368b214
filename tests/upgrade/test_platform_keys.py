import lzma
import sqlite3
from contextlib import closing

import psycopg

from tests.site import ON_POSTGRESQL, Site
from tests.system.test_backup import READ_KEY
from tests.upgrade.test_format_1 import STORED, unpack

KEY = "a-made-up-bearer-token"
FORGOTTEN = "a-key-that-was-forgotten"


def test_stored_keys_are_encrypted_and_still_open():
    with Site(ON_POSTGRESQL) as site:
        if ON_POSTGRESQL:
            with psycopg.connect(site.environment["DATABASE_URL"]) as database:
                database.execute(lzma.decompress((STORED / "postgresql.sql.xz").read_bytes()))
        else:
            unpack("data-folder.tar.xz", site.folder / "home")
        assert site.python(READ_KEY) == f"{KEY}\n"


def test_their_clear_bytes_leave_the_data_folder():
    with Site() as site:
        home = site.folder / "home"
        unpack("data-folder.tar.xz", home)
        with closing(sqlite3.connect(home / "twitrank.sqlite3")) as database, database:
            database.execute("PRAGMA secure_delete = OFF")  # as most builds of SQLite have it
            database.execute(
                "INSERT INTO sources_secret VALUES ('mastodon', json_quote(?), '', '{}', '')", [FORGOTTEN * 9999]
            )
            database.execute("DELETE FROM sources_secret WHERE platform = 'mastodon'")
        assert FORGOTTEN.encode() in (home / "twitrank.sqlite3").read_bytes()

        site.serve("--web-only")
        stored = b"".join(file.read_bytes() for file in home.glob("twitrank.sqlite3*"))
        assert KEY.encode() not in stored and FORGOTTEN.encode() not in stored
