"""A made-up site of any size: posts in time order, a graded collection and headlines. All of it is fiction.

It has the shape of real data, for timing. Its grades follow from how each post was made, so scores on it are no
evidence of quality. From 5,000 posts up, both `train ranker` and `train news` have what they need.

    python -m tests.benchmarks.synthetic FOLDER POSTS
"""

import csv
import math
import random
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tests.benchmarks.vocabulary import CHINESE, ENGLISH, SYLLABLES, Language, WordStream, words_by_frequency

PROFILE_COLUMNS = (
    *("author", "author_id", "author_name", "author_description", "author_verified", "author_location"),
    *("followers", "following", "statuses", "favourites"),
)
CHINESE_SHARE, EVENT_SHARE, OUTLET_SHARE, REPOST_SHARE, ADVERT_SHARE = 0.3, 0.2, 0.14, 0.1, 0.03
MAX_CANDIDATES = 400
DAY = 86_400


class Post(NamedTuple):
    id: str
    platform: str
    created_at: str
    text: str
    link: str
    reposts: int
    replies: int
    likes: int
    repost_of: str


class Account(NamedTuple):
    platform: str
    handle: str
    followers: int
    profile: tuple


@dataclass
class Event:
    language: Language
    start: float
    place: str
    happening: str
    name: str
    details: list[str]
    recent: deque = field(default_factory=lambda: deque(maxlen=30))
    graded: list[tuple[Post, Account, int]] = field(default_factory=list)

    @property
    def words(self) -> str:
        return f"{self.place} {self.happening} {self.name}"


@dataclass(frozen=True)
class SyntheticSite:
    posts: Path
    collection: Path  # its posts are among those of `posts`
    headlines: Path
    searches: dict[str, list[str]]  # things to type, by kind


def _iso(seconds: float) -> str:
    return datetime.fromtimestamp(int(seconds), UTC).isoformat()


def _post_id(account: Account, seconds: float, number: int) -> str:
    serial = (int(seconds * 1000) - 1_288_834_974_657) << 22 | number % 2**22
    if account.platform == "bluesky":
        return f"at://did:plc:{account.handle}/app.bsky.feed.post/{serial:x}"
    if account.platform == "mastodon":
        return f"https://social.example/users/{account.handle}/statuses/{serial}"
    return str(4_900_000_000_000_000 + number if account.platform == "weibo" else serial)


class Community:
    """The accounts that write in one language, and how they write."""

    def __init__(self, language: Language, posts: int, seed: int) -> None:
        self.language = language
        self.random = random.Random(f"{seed} {language.code}")
        rng = np.random.default_rng(self.random.getrandbits(32))
        self.news = WordStream(rng, language, language.news, 0.35)
        self.chat = WordStream(rng, language, language.chat, 0.35)
        self.adverts = WordStream(rng, language, language.adverts, 0.6)
        self.outlets = [self._account(n, outlet=True) for n in range(min(max(posts // 1500, 2), 60))]
        self.people = [self._account(n, outlet=False) for n in range(posts // 12 + 10)]
        self._activity = list(accumulate((n + 20) ** -0.8 for n in range(len(self.people))))
        self.recent: deque = deque(maxlen=300)

    def _account(self, number: int, outlet: bool) -> Account:
        draw, chinese = self.random, self.language is CHINESE
        platform = "weibo" if chinese else draw.choices(["x", "bluesky", "mastodon"], [6, 3, 1])[0]
        handle = f"{'outlet' if outlet else 'user'}_{self.language.code}{number}"
        place = draw.choice(self.language.places)
        followers = int(draw.lognormvariate(13, 1.2) if outlet else draw.lognormvariate(5.3, 1.6))
        if outlet:
            name = f"{place}{self.name()}日报" if chinese else f"{place} {self.name()} News"
            about = self.language.outlet_profile.format(place=place)
        else:
            name, about = self.name(), self.language.space.join(self.chat.take(draw.randrange(9)))
        verified = int(outlet or draw.random() < 0.02)
        counts = [int(draw.lognormvariate(mean, 1.2)) for mean in (5.5, 8, 6.5)]
        author_id = 2 * (2 * number + outlet) + chinese + 10**6
        location = place if outlet or draw.random() < 0.6 else ""
        profile = (handle, author_id, name, about, verified, location, followers, *counts)
        return Account(platform, handle, followers, profile)

    def name(self) -> str:
        if self.language is CHINESE:
            return words_by_frequency("zh")[self.random.randrange(20_000, 60_000)]
        return "".join(self.random.choices(SYLLABLES, k=3)).title()

    def event(self, start: float) -> Event:
        language, draw = self.language, self.random
        details = draw.sample(words_by_frequency(language.code)[500:6000], 8)
        return Event(
            language, start, draw.choice(language.places), draw.choice(language.happenings), self.name(), details
        )

    def headline(self, event: Event | None = None) -> tuple[str, float]:
        """A line of news, and how widely it tends to be shared."""
        language, draw = self.language, self.random
        verb = draw.randrange(len(language.verbs))
        place, happening = draw.choice(language.places), draw.choice(language.happenings)
        subject = [event.place, event.happening] if event else draw.choice([[place], [happening], [self.name()]])
        details = draw.sample([event.name] * 3 + event.details, 4) if event else []
        words = [*subject, language.verbs[verb], *dict.fromkeys(details), *self.news.take(draw.randint(4, 9))]
        return language.space.join(words), math.exp(verb / 4)

    def _remark(self, event: Event | None) -> tuple[str, int]:
        draw, grade = self.random, 0
        words = self.chat.take(min(int(draw.lognormvariate(2.5, 0.55)) + 2, 55))
        if event:
            grade = draw.choice((0, 0, 1, 1, 2))
            words += draw.sample([event.place, event.happening, f"#{event.name}"], grade + 1)
            words += draw.sample(event.details, grade)
            draw.shuffle(words)
        if draw.random() < 0.2:
            words.insert(0, f"@{draw.choice(self.people).handle} ")
        return self.language.space.join(words), grade

    def post(self, number: int, seconds: float, event: Event | None) -> tuple[Post, Account, int]:
        """A post, its author, and its grade for the event."""
        draw, space = self.random, self.language.space
        recent = event.recent if event else self.recent
        [account] = draw.choices(self.people, cum_weights=self._activity)
        kind, link, repost_of, reach = draw.random(), "", "", 1.0
        if kind < OUTLET_SHARE:
            account = draw.choice(self.outlets)
            text, reach = self.headline(event)
            more = space.join(self.news.take(draw.randint(0, 14) if space else draw.randint(15, 50)))
            text = f"{text} {more}".strip() if space else f"【{text}】{more}。"
            link, grade = f"https://{account.handle.replace('_', '-')}.example/story/{number}", 3
        elif kind < OUTLET_SHARE + REPOST_SHARE and recent:
            original, author, grade = draw.choice(recent)
            text, link = original.text, original.link
            if account.platform == author.platform:
                text, repost_of = f"RT @{author.handle}: {text}", original.id
        elif kind > 1 - ADVERT_SHARE:
            shop = draw.randrange(8)
            account, link, grade = self.people[shop], f"https://shop{shop}.example/offer", 0
            text = space.join(self.adverts.take(9) + ([event.place, event.happening] if event else []))
        else:
            text, grade = self._remark(event)
            link = f"https://photos.example/{number}" if draw.random() < 0.15 else ""
        shares = reach * account.followers**0.6 / 80 * math.exp(draw.gauss(0, 0.9))
        counts = int(shares), int(shares * draw.random()), int(shares * 5)
        post = Post(_post_id(account, seconds, number), account.platform, _iso(seconds), text, link, *counts, repost_of)
        if not repost_of and (grade or draw.random() < 0.1):
            recent.append((post, account, grade))
        return post, account, grade


def _timeline(rng: np.random.Generator, posts: int, starts: np.ndarray, first: float, last: float) -> Iterator[tuple]:
    """Each post's time and event (-1 for none), in order. An event's posts burst, then die away."""
    sizes = rng.permutation(1 / (np.arange(len(starts)) + 5))
    events = np.where(rng.random(posts) < EVENT_SHARE, rng.choice(len(starts), posts, p=sizes / sizes.sum()), -1)
    starts = starts[events]
    bursts = starts + rng.exponential(DAY / 2, posts) % (last - starts)
    times = np.where(events < 0, rng.uniform(first, last, posts), bursts)
    order = np.argsort(times)
    return zip(times[order].tolist(), events[order].tolist(), strict=True)


def _write(path: Path, header: Iterable[str], rows: Iterable[Iterable]) -> None:
    with path.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(header)
        writer.writerows(rows)


def _write_collection(folder: Path, events: list[Event], draw: random.Random) -> None:
    folder.mkdir(exist_ok=True)
    queries = {f"event-{n}": event for n, event in enumerate(events, 1) if event.graded}
    rows = [(*post, *account.profile) for event in events for post, account, _ in event.graded]
    _write(folder / "posts.csv", Post._fields + PROFILE_COLUMNS, sorted(rows, key=lambda row: row[2]))
    topics = ((name, event.words, event.place, _iso(event.start)) for name, event in queries.items())
    _write(folder / "queries.csv", ("query_id", "query", "place", "event_time"), topics)
    judgments = (
        (
            name,
            post.id,
            post.platform,
            "" if draw.random() < 0.15 else grade if draw.random() < 0.85 else abs(grade - 1),
        )
        for name, event in queries.items()
        for post, _, grade in event.graded
    )
    _write(folder / "judgments.csv", ("query_id", "post_id", "platform", "grade"), judgments)


def _searches(events: list[Event], draw: random.Random) -> dict[str, list[str]]:
    english, chinese = words_by_frequency("en"), words_by_frequency("zh")
    return {
        "rare": draw.sample(english[8_000:25_000], 8) + draw.sample(chinese[30_000:60_000], 4),
        "common": ["the", "love", "police", "today", "people city", "police officials says", "记者", "今天 真的"],
        "one character": ["的", "我", "雪", "火", "鑫"],
        "event": [event.words for event in events[:12]],
        "phrase": ['"of the"', '"police says"', '"London flood" rescues', '"北京 地震"', '"love police city"'],
        "exclusion": ["police -officials", "love -you -my", "the -of", "记者 -警方", 'flood -"London flood"'],
        "long": [" ".join(english[start : start + 400 : 33]) for start in (50, 500, 2000)],
    }


def write_site(
    folder: Path, posts: int, *, seed: int = 0, days: int = 60, end: datetime | None = None
) -> SyntheticSite:
    """Write `posts` posts over the `days` before `end` (now, by default). The same arguments give the same files."""
    folder.mkdir(parents=True, exist_ok=True)
    rng, draw = np.random.default_rng(seed), random.Random(seed)
    last = (end or datetime.now(UTC)).timestamp()
    first = last - days * DAY
    english = Community(ENGLISH, int(posts * (1 - CHINESE_SHARE)), seed)
    chinese = Community(CHINESE, int(posts * CHINESE_SHARE), seed)
    starts = rng.uniform(first, last - 3600, max(24, posts // 2000))
    events = [(chinese if n % 10 in (2, 5, 8) else english).event(start) for n, start in enumerate(starts.tolist())]
    judged = events[:60]

    def rows() -> Iterator[tuple]:
        for number, (seconds, place) in enumerate(_timeline(rng, posts, starts, first, last)):
            event = events[place] if place >= 0 else None
            in_chinese = event.language is CHINESE if event else draw.random() < CHINESE_SHARE
            post, account, _ = made = (chinese if in_chinese else english).post(number, seconds, event)
            if 0 <= place < len(judged) and len(event.graded) < MAX_CANDIDATES:
                event.graded.append(made)
            yield post + account.profile

    site = SyntheticSite(folder / "posts.csv", folder / "collection", folder / "headlines.txt", _searches(events, draw))
    _write(site.posts, Post._fields + PROFILE_COLUMNS, rows())
    _write_collection(site.collection, judged, draw)
    headlines = (community.headline()[0] for community in (english, chinese) for _ in range(min(posts // 4, 10_000)))
    site.headlines.write_text("\n".join(headlines) + "\n", encoding="utf-8")
    return site


if __name__ == "__main__":
    write_site(Path(sys.argv[1]), int(sys.argv[2]))
