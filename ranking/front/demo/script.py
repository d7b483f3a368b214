"""Turns the files under fiction/ into posts, queries, grades and headlines, dated back from a given moment."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from judging.feeds.item import Item
from ranking.front.demo.drawings import picture_of
from twitrank.platforms.records import PostRecord

GRADERS = ("Demo model A", "Demo model B")

_FICTION = Path(__file__).with_name("fiction")
DEMO_LANGUAGES = sorted(folder.name for folder in _FICTION.iterdir() if folder.is_dir())
_FICTION_NOTICE = {"en": "(Fictional account)", "zh": "（虚构账号）"}
_SLOT = re.compile(r"\{(?:(\d+)-(\d+)|([^{}]+))\}")
_ARCHIVE_DAYS = (3, 24)  # old enough for its counts to have settled
_ARCHIVE_POSTS_AN_OUTLET = 56  # an expert needs 50
_CHATTER_ROUNDS = 3
_HEADLINE_ROUNDS = 2


class FictionalAuthor(NamedTuple):
    kind: str
    handle: str
    name: str
    location: str
    followers: int
    description: str


@dataclass
class Event:
    code: str
    words: str
    place: str
    percent_graded: int
    description: str
    posts: list[tuple[PostRecord, list[int]]] = field(default_factory=list)  # each with its one or two grades

    @property
    def start(self) -> datetime:
        first = min(post.created_at for post, _ in self.posts if post.created_at)
        return first.replace(minute=0, second=0, microsecond=0)

    def grades(self) -> Iterator[tuple[str, str, int | None]]:
        """(post id, grader, grade). There is no grade on what is left to the visitor, or on a repost."""
        graders = GRADERS[: max(len(grades) for _, grades in self.posts)]
        graded = len(self.posts) * self.percent_graded / 100
        for position, (post, grades) in enumerate(self.posts):
            if position < graded and not post.repost_of:
                yield from ((post.id, grader, grade) for grader, grade in zip(graders, cycle(grades)))
            else:
                yield post.id, "", None


def fiction(language: str, name: str) -> list[list[str]]:
    lines = (_FICTION / language / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [[cell.strip() for cell in line.split("|")] for line in lines if line and not line.startswith("//")]


class Cast:
    """One language's accounts."""

    def __init__(self, language: str, now: datetime) -> None:
        self._language, self._now = language, now
        self._random = random.Random(language)
        self.authors = {
            handle: FictionalAuthor(kind, handle, name, location, int(followers), description)
            for kind, handle, name, location, followers, description in fiction(language, "accounts")
        }

    def post(self, name: str, handle: str, text: str, age: timedelta, reposts: int) -> PostRecord:
        author, post_id = self.authors[handle], f"demo-{self._language}-{name}"
        words, _, scene = text.partition(" [")
        professional = author.kind in ("outlet", "official")
        counts = random.Random(author.handle)  # the same on each of the author's posts
        return PostRecord(
            id=post_id,
            created_at=(self._now - age).replace(microsecond=0),
            text=words.removesuffix("LINK").strip(),
            pictures=picture_of(scene.removesuffix("]"), post_id) if scene else "",
            link=f"https://{author.handle}.example/{name}" if words.endswith("LINK") else "",
            language=self._language,
            author=author.handle,
            author_name=author.name,
            author_description=f"{author.description} {_FICTION_NOTICE[self._language]}".strip(),
            author_verified=professional,
            author_location=author.location,
            followers=author.followers,
            following=counts.randint(80, 900),
            statuses=counts.randint(20_000, 90_000) if professional else counts.randint(300, 15_000),
            favourites=counts.randint(50, 900) if professional else counts.randint(500, 20_000),
            reposts=reposts,
            replies=round(reposts * self._random.uniform(0.1, 0.35) + self._random.random()),
            likes=round(reposts * self._random.uniform(1.2, 3) + self._random.uniform(0, 6)),
            counts_at=self._now,
        )


class Script:
    """One language's share of the demo. It is the same on every run, but for the dates."""

    def __init__(self, language: str, now: datetime) -> None:
        self._language = language
        self._random = random.Random(language)
        self._cast = Cast(language, now)
        self._towns: dict[str, Iterator[str]] = {}  # a pattern that comes again gets another town
        self.posts: list[PostRecord] = []
        self.events: list[Event] = []
        self.outside_headlines: list[str] = []
        self._write_archive()
        self._write_chatter()
        self._write_today()
        self.feed_items = [
            Item(title, outlet=outlet, site=outlet, published_at=now - timedelta(minutes=int(minutes)))
            for outlet, minutes, title in fiction(self._language, "headlines")
        ]

    def _fill(self, pattern: str, towns: str) -> str:
        names = towns.split("/")
        town = next(self._towns.setdefault(pattern, cycle(self._random.sample(names, len(names)))))

        def choose(slot: re.Match[str]) -> str:
            if slot[1]:
                number = self._random.randint(int(slot[1]), int(slot[2]))
                return str(round(number, -1) if number > 50 else number)
            return town if slot[3] == "town" else self._random.choice(slot[3].split("/"))

        return _SLOT.sub(choose, pattern)

    def _of_kind(self, kind: str) -> list[FictionalAuthor]:
        return [author for author in self._cast.authors.values() if author.kind == kind]

    def _in_the_archive(self) -> timedelta:
        return timedelta(days=self._random.uniform(*_ARCHIVE_DAYS))

    def _write_archive(self) -> None:
        (_, towns), *patterns = fiction(self._language, "archive")
        deck = cycle(self._random.sample(patterns, len(patterns)))  # none comes again until all have been used
        for outlet in self._of_kind("outlet"):
            for weight, pattern in islice(deck, _ARCHIVE_POSTS_AN_OUTLET):
                reposts = outlet.followers**0.5 / 30 * 2.3 ** int(weight) * self._random.lognormvariate(0, 0.3)
                self._post(outlet, f"{self._fill(pattern, towns)} LINK", self._in_the_archive(), round(reposts))
        for _, pattern in patterns * _HEADLINE_ROUNDS:
            self.outside_headlines.append(self._fill(pattern, towns).lstrip("【").partition("】")[0])

    def _write_chatter(self) -> None:
        (_, towns), *patterns = fiction(self._language, "chatter")
        kinds = {self._fill(pattern, towns): kind for kind, pattern in patterns * _CHATTER_ROUNDS}
        for text, kind in kinds.items():
            author = self._random.choice(self._of_kind(kind))
            self._post(author, text, self._in_the_archive(), self._random.choice((0, 0, 0, 1, 3)))

    def _write_today(self) -> None:
        event = None
        for first, *cells in fiction(self._language, "today"):
            if first.startswith("="):
                event = Event(first[2:], cells[0], cells[1], int(cells[2]), cells[3]) if cells else None
                self.events += [event] if event else []
                continue
            handle, minutes, reposts, text = cells
            original = self.posts[-1] if text == "RT" else None
            if original and original.repost_of:
                original = next(post for post in self.posts if post.id == original.repost_of)
            post = self._post(self._cast.authors[handle], text, timedelta(minutes=int(minutes)), int(reposts))
            if original:
                post.text, post.link = f"RT @{original.author}: {original.text}", original.link
                post.repost_of = original.id
            if event:
                event.posts.append((post, [int(grade) for grade in first.split("/")]))

    def _post(self, author: FictionalAuthor, text: str, age: timedelta, reposts: int) -> PostRecord:
        self.posts.append(self._cast.post(str(len(self.posts) + 1), author.handle, text, age, reposts))
        return self.posts[-1]
