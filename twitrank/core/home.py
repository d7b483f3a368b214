"""The data folder. It is needed before Django is set up."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from twitrank.core.errors import UserError


def data_folder() -> Path:
    return Path(os.environ.get("TWITRANK_HOME") or user_data_path("twitrank", appauthor=False)).expanduser().resolve()


def prepared_data_folder() -> Path:
    folder = data_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        raise UserError(f"Cannot make the data folder {folder}: {error.strerror}. Set TWITRANK_HOME.") from error
    return folder


def folder_lock(folder: Path) -> FileLock:
    return FileLock(folder / "lock")


def stored_secret_key(folder: Path) -> str:
    """The folder's own key, generated on first use and readable by its owner alone."""
    path = folder / "secret-key"
    if not path.exists():
        try:
            _generate_key(path)
        except OSError as error:
            raise UserError(
                f"Cannot write to the data folder {folder}: {error.strerror}. Set TWITRANK_HOME."
            ) from error
    return path.read_text().strip()


def _generate_key(path: Path) -> None:
    with folder_lock(path.parent):
        if not path.exists():
            unfinished = path.with_suffix(".part")
            unfinished.touch(mode=0o600)
            with unfinished.open("w") as out:
                out.write(secrets.token_urlsafe(50))
                out.flush()
                os.fsync(out.fileno())  # saved secrets cannot be read without it
            unfinished.replace(path)


def last_base_url(folder: Path) -> str:
    """Where `serve` last ran, so that other commands print links that work."""
    path = folder / "base-url"
    return path.read_text(encoding="utf-8") if path.exists() else ""


def remember_base_url(folder: Path, base_url: str) -> None:
    if last_base_url(folder) != base_url:
        (folder / "base-url").write_text(base_url, encoding="utf-8")
