"""Rebuilds every weight that ships, from a folder of named data. The same data always give the same files."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from ranking.learning.model_format import to_bytes
from ranking.news.methods import common_terms
from ranking.news.methods.starter_data import INCIDENTS, files_for, read_starter_data, read_texts
from ranking.news.methods.starter_training import fit_starter
from ranking.news.methods.urgency_training import write_urgency
from ranking.news.starter import FOLDER, LABELS, starter_path
from ranking.relevance.starters import SHIPPED
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.text.languages import LANGUAGES

_COLLECTIONS = [Path("relevance", name) for name in ("microblog-2011", "microblog-2012", "microblog-2013", "incidents")]
_SETTINGS_OF_A_SITE = ("TWITRANK_", "DATABASE_URL", "REDIS_URL")


def _labelled_languages() -> list[str]:
    return [language for language in LANGUAGES if (LABELS / f"{language}.csv").exists()]


def require_data(data: Path, *, news: bool, ranker: bool) -> None:
    for_news = [name for language in _labelled_languages() for name in files_for(language)]
    needed = (for_news if news else []) + (_COLLECTIONS if ranker else [])
    if missing := [str(name) for name in needed if not (data / name).exists()]:
        raise UserError(gettext("{data} lacks {missing}.", data=data, missing=", ".join(missing)))


def rebuild_news(data: Path, progress: Progress, folder: Path = FOLDER) -> None:
    languages = _labelled_languages()
    for language in languages:
        starter = fit_starter(read_starter_data(data, language))
        starter_path(language, folder).write_bytes(to_bytes(starter.save()))
        progress.log(gettext("Wrote the {language} starter.", language=LANGUAGES[language]))
    write_urgency(folder, data / INCIDENTS)
    counts = common_terms.count_terms(read_texts(data, language) for language in languages)
    (folder / common_terms.FILE_NAME).write_bytes(to_bytes(counts))
    progress.log(gettext("Wrote the weights of urgency, and how common each term is."))


def rebuild_ranker(data: Path, progress: Progress, folder: Path = SHIPPED) -> None:
    """In a throw-away site, since the ranker's signals are read from stored posts."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(_SETTINGS_OF_A_SITE)}
    with TemporaryDirectory() as home:
        environment |= {"TWITRANK_HOME": home, "TWITRANK_STARTER": "none"}
        for arguments in (["import", *(data / name for name in _COLLECTIONS)], ["starter", folder]):
            command = [sys.executable, "-m", "twitrank", *map(str, arguments)]
            done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
            if done.returncode:
                raise UserError(done.stderr.strip())
    progress.log(gettext("Wrote the ranker's starter."))
