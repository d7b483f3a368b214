"""The data folder. It is needed before Django is set up."""

import os
import secrets
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    return Path(os.environ.get("TWITRANK_HOME") or user_data_path("twitrank", appauthor=False)).expanduser().resolve()


def stored_secret_key(folder: Path) -> str:
    """The folder's own key, generated on first use and readable by its owner alone."""
    path = folder / "secret-key"
    if not path.exists():
        draft = folder / f"secret-key.{os.getpid()}"
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_urlsafe(50))
        draft.replace(path)
    return path.read_text().strip()
