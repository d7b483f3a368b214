"""The coefficients that rank before the first grade, and that training starts from.

A starter is a folder: `parameters.json` has the signal weights and a fingerprint of each query that it learned from,
and `words.npz` has the word weights, by hash.
"""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from django.conf import settings

from ranking.relevance.methods.rankers import LogisticRanker
from ranking.relevance.methods.rankers.base import Saved
from ranking.relevance.methods.rankers.wording import strongest
from ranking.relevance.methods.records import QueryContext
from twitrank.errors import UserError

SHIPPED = Path(__file__).parent / "starter"
_PARAMETERS, _WORDS = "parameters.json", "words.npz"
_MOST_WORDS = 20_000


class Starter(NamedTuple):
    ranker: LogisticRanker
    seen: frozenset[str] = frozenset()

    def has_seen(self, query: QueryContext) -> bool:
        return query.fingerprint in self.seen


NO_STARTER = Starter(LogisticRanker.untrained())


def current_starter() -> Starter:
    return NO_STARTER if settings.STARTER.lower() == "none" else _read(Path(settings.STARTER or SHIPPED))


def starter_for(queries: Iterable[QueryContext]) -> Starter:
    """The current starter, unless it has learned from one of these queries and would give their grades away."""
    starter = current_starter()
    return NO_STARTER if any(map(starter.has_seen, queries)) else starter


@cache
def _read(folder: Path) -> Starter:
    try:
        parameters = json.loads((folder / _PARAMETERS).read_bytes())
        ranker = LogisticRanker.load(Saved(parameters, dict(np.load(folder / _WORDS, allow_pickle=False))))
        return Starter(ranker, frozenset(parameters["seen"].split()))
    except (OSError, ValueError, KeyError, TypeError, BadZipFile) as error:
        raise UserError(f"{folder} is not a folder that `twitrank starter` wrote: {error}") from error


def write_starter(folder: Path, ranker: LogisticRanker, queries: Iterable[QueryContext]) -> None:
    from twitrank.commands import replacing  # which web processes need not load

    parameters, arrays = LogisticRanker(ranker.weights.round(4), strongest(ranker.words, _MOST_WORDS)).save()
    seen = " ".join(sorted(query.fingerprint for query in queries))
    weights = ",\n".join(f"    {json.dumps(name)}: {json.dumps(pair)}" for name, pair in parameters["weights"].items())
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / _PARAMETERS) as text, replacing(folder / _WORDS) as binary, binary.open("wb") as out:
        text.write_text(f'{{\n  "weights": {{\n{weights}\n  }},\n  "seen": "{seen}"\n}}\n', encoding="utf-8")
        np.savez_compressed(out, allow_pickle=False, **arrays)
    _read.cache_clear()
