"""The shipped news weights. This says which they are without loading them, so a web process may ask."""

import hashlib
from functools import cache
from pathlib import Path

from twitrank.text.languages import LANGUAGES

FOLDER = Path(__file__).parent
LABELS = FOLDER / "labels"


def starter_path(language: str, folder: Path = FOLDER) -> Path:
    return folder / f"{language}.npz"


STARTER_LANGUAGES = [language for language in LANGUAGES if starter_path(language).exists()]


@cache
def fingerprint() -> str:
    """It changes with any shipped weight, which tells a site to score its posts again."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(FOLDER.glob("*.npz")))).hexdigest()[:16]
