"""The data folder. It is needed before Django is set up."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from platformdirs import user_data_path

from twitrank.errors import UserError

_LONGEST_TURN_SECONDS = 3600  # a migration of a large site


def data_folder() -> Path:
    return Path(os.environ.get("TWITRANK_HOME") or user_data_path("twitrank", appauthor=False)).expanduser().resolve()


def prepared_data_folder() -> Path:
    folder = data_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        raise UserError(f"Cannot make the data folder {folder}: {error.strerror}. Set TWITRANK_HOME.") from error
    return folder


@contextmanager
def taking_turns(folder: Path) -> Iterator[None]:
    """One process at a time. SQLite's file lock works on every system, and ends with its holder."""
    with ExitStack() as held:
        try:
            lock = held.enter_context(closing(sqlite3.connect(folder / "lock", timeout=_LONGEST_TURN_SECONDS)))
            lock.execute("PRAGMA journal_mode=OFF")  # so that it needs no disk space
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            raise UserError(f"Cannot write to the data folder {folder}: {error}. Set TWITRANK_HOME.") from error
        yield


def stored_secret_key(folder: Path) -> str:
    """The folder's own key, generated on first use and readable by its owner alone."""
    path = folder / "secret-key"
    if not path.exists():
        with taking_turns(folder):
            if not path.exists():
                draft = folder / "secret-key.part"
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.replace(path)
    return path.read_text().strip()


def last_base_url(folder: Path) -> str:
    """Where `serve` last ran, so that other commands print links that work."""
    path = folder / "base-url"
    return path.read_text(encoding="utf-8") if path.exists() else ""


def remember_base_url(folder: Path, base_url: str) -> None:
    if last_base_url(folder) != base_url:
        (folder / "base-url").write_text(base_url, encoding="utf-8")
