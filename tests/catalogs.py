"""Brings the message catalogs up to date with the source, and compiles them: `make messages`."""

import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
LOCALE = ROOT / "twitrank" / "locale"
_SOURCES = ("twitrank", "judging", "ranking", "templates", "static")


def update(locale):
    """Django gives a `locale` folder the messages of its parent, so this runs where one is above all the source."""
    with TemporaryDirectory() as top:
        for target in (*(ROOT / name for name in _SOURCES), locale):
            Path(top, target.name).symlink_to(target)
        for domain in ("django", "djangojs"):
            command = [sys.executable, "-m", "django", "makemessages", "--all", "--domain", domain, "--symlinks"]
            options = ["--no-location", "--no-obsolete", "--no-wrap", "-i", "twitrank/locale", "-i", "migrations"]
            subprocess.run([*command, *options, "-v0"], cwd=top, env={"PATH": os.environ["PATH"]}, check=True)
    for catalog in locale.glob("*/LC_MESSAGES/*.po"):
        catalog.write_text(re.sub(r'"POT-Creation-Date: .*\n', "", catalog.read_text("utf-8")), "utf-8")
        subprocess.run(["msgfmt", "--check-format", "-o", catalog.with_suffix(".mo"), catalog], check=True)


if __name__ == "__main__":
    update(LOCALE)
