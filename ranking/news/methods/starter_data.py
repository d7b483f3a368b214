"""Reads what a language's starter learns from: timelines, headlines and incidents, and our own labels for them."""

import csv
import gzip
import zlib
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import compress
from pathlib import Path
from typing import Self

import numpy as np

from ranking.news.methods.importance import spread
from ranking.news.methods.posts import PostFacts, Posts, account_key
from ranking.news.methods.reserved import is_reserved
from ranking.news.starter import LABELS
from twitrank.text.languages import language_for
from twitrank.text.markup import reposted_handle
from twitrank.text.unicode import clean_text

INCIDENTS, INCIDENTS_LANGUAGE = Path("events/labelled.csv.gz"), "en"
_BETA = 4
_SIZE_DISCOUNT = 0.4  # an incident's labels weigh their number to the power of 1 less this
_URGENT, _URGENT_WEIGHT = "3", 2.0
_MISSED_REPORT = 1.4  # what missing one of our own labels' reports costs, against letting talk through
_WHOLE_SHARE, _PLAIN_SHARE, _LEAD_SHARE = 0.5, 0.35, 0.15
_BLOCK_SECONDS = 20 * 86_400
_BUSY = 1000  # posts; an account with more is split by time, or it would fill its fold alone

Row = dict[str, str]


@dataclass
class StarterData:
    """Each array has a value for each post."""

    posts: Posts
    by_outlet: np.ndarray
    by_parody: np.ndarray
    incident: np.ndarray  # the name of the one that it is about, if any
    in_timelines: np.ndarray  # rather than among the incidents' posts
    is_news: np.ndarray
    weights: np.ndarray  # of its label; 0 if it has none
    groups: np.ndarray  # a number for its account or incident, by which posts are held out together
    headlines: list[str]

    def __getitem__(self, rows: np.ndarray) -> Self:
        arrays = {name: value[rows] for name, value in vars(self).items() if name != "headlines"}
        return replace(self, **arrays)


def files_for(language: str) -> list[Path]:
    folder = Path("news") / language
    incidents = [INCIDENTS] if language == INCIDENTS_LANGUAGE else []
    return [folder / "history.csv.gz", folder / "headlines.txt", *incidents]


def read_texts(data: Path, language: str) -> list[str]:
    """Of the timelines and the headlines."""
    history, headlines, *_ = (data / name for name in files_for(language))
    return [row["text"] for row in _rows(history)] + headlines.read_text("utf-8").splitlines()


def read_starter_data(data: Path, language: str) -> StarterData:
    history, headlines, *incidents = (data / name for name in files_for(language))
    timelines = _rows(history)
    reserved = is_reserved(Posts.from_rows(language, list(map(_facts, timelines))))
    timelines = list(compress(timelines, ~reserved))
    rows = timelines + [row for path in incidents for row in _rows(path)]
    posts = Posts.from_rows(language, list(map(_facts, rows)))
    kinds = {account_key(row["platform"], row["handle"]): row["kind"] for row in _rows(LABELS / "accounts.csv")}
    kind = np.array([kinds.get(account, "") for account in posts.accounts])
    incident = np.array([row.get("event", "") for row in rows])
    ours = {row["id"]: row["news"] for name in (language, "incidents") for row in _rows(LABELS / f"{name}.csv")}
    own_labels, given = np.array([ours.get(row["id"], "") for row in rows]), _column(rows, "news")
    weights = np.where(own_labels == "1", _MISSED_REPORT, own_labels == "0")
    weights += _weigh_assessors(given, incident, total=weights.sum()) * np.where(
        _column(rows, "urgency") == _URGENT, _URGENT_WEIGHT, 1
    )
    whole = StarterData(
        posts,
        by_outlet=kind == "outlet",
        by_parody=kind == "parody",
        incident=incident,
        in_timelines=np.arange(len(rows)) < len(timelines),
        is_news=(own_labels == "1") | (given == "1"),
        weights=weights,
        groups=_groups(posts, incident),
        headlines=headlines.read_text("utf-8").splitlines(),
    )
    return _with_plain_copies(whole)


def _with_plain_copies(data: StarterData) -> StarterData:
    """Where outlets have a house style, a labelled post shares its weight with a copy without it, and with its lead.

    Otherwise the style and the length would be learned, and a plain or brief report missed.
    """
    rules = language_for(data.posts.language)
    if (house_style := rules.traits.house_style) is None:
        return data
    count, labelled = len(data.posts), np.flatnonzero(data.weights)
    texts = data.posts.texts[labelled]
    data = data[np.concatenate([np.arange(count), labelled, labelled])]
    data.posts.texts[count:] = [*(house_style.sub("", text) for text in texts), *map(rules.detection.lead, texts)]
    data.posts.values[count:] = np.nan
    data.weights *= np.repeat([_WHOLE_SHARE, _PLAIN_SHARE, _LEAD_SHARE], [count, len(labelled), len(labelled)])
    return data


def _rows(path: Path) -> list[Row]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _column(rows: list[Row], name: str) -> np.ndarray:
    return np.array([row.get(name, "") for row in rows])


def _facts(row: Row) -> PostFacts:
    counts = (row.get(name) for name in ("followers", "reposts", "replies"))
    followers, reposts, replies = (int(count) if count else None for count in counts)
    text, time = clean_text(row["text"]), datetime.fromisoformat(row["created_at"]).timestamp()
    value = None if reposted_handle(text) else spread(replies, reposts, _BETA)
    account = account_key(row["platform"], row.get("author", ""))
    return PostFacts(text, account, row["platform"], time, followers, reposts, value)


def _weigh_assessors(labels: np.ndarray, incident: np.ndarray, total: float) -> np.ndarray:
    """Their reports and their talk each weigh half the total, and the largest incidents do not drown the rest."""
    pairs = list(zip(labels.tolist(), incident.tolist(), strict=True))
    sizes = Counter(pairs)
    weights = np.array([sizes[pair] ** -_SIZE_DISCOUNT for pair in pairs]) * (labels != "")
    for label in sorted(set(labels) - {""}):
        weights[labels == label] *= total / 2 / weights[labels == label].sum()
    return weights


def _groups(posts: Posts, incident: np.ndarray) -> np.ndarray:
    """A post that has neither an account nor an incident goes with those of its time."""
    sizes = Counter(posts.accounts)
    names = [
        event or (f"{account} {time // _BLOCK_SECONDS}" if sizes[account] > _BUSY else account)
        for event, account, time in zip(incident.tolist(), posts.accounts, posts.times.tolist(), strict=True)
    ]
    return np.array([zlib.crc32(name.encode()) for name in names])
