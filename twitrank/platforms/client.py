"""What every client can do. No method sleeps or retries: each makes a few requests, or raises a PlatformError."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, ClassVar, Protocol

import requests

from twitrank.core.http import Refused, Unreachable, retry_after
from twitrank.core.translation import gettext
from twitrank.files.json_values import Json
from twitrank.platforms.costs import Budget
from twitrank.platforms.errors import Outage, RateLimited, Rejected
from twitrank.platforms.keywords import Keywords
from twitrank.platforms.records import AccountRecord, PostRecord, Record
from twitrank.text.unicode import clean_text

Cursor = Json


@dataclass(frozen=True)
class Topic:
    words: str
    since: datetime | None = None
    until: datetime | None = None
    language: str = ""
    without: str = ""  # one of the key words, to find the posts that have all the others but not this one


@dataclass(frozen=True)
class Timeline:
    """An account's own posts, without its replies and reposts. The id or the handle is enough."""

    id: str = ""
    handle: str = ""
    since: datetime | None = None


@dataclass
class Page:
    records: list[Record]
    # Plain JSON. While there is `more` it leads to the next page, and after that to the posts made since.
    cursor: Cursor = field(default_factory=dict)
    more: bool = False
    references: dict[str, str] = field(default_factory=dict)  # what `refresh` needs, where a post's id is not enough
    missing: list[str] = field(default_factory=list)  # references that were left out, with no word of why
    discarded: int = 0  # posts that were paid for, and are not wanted
    pause: float = 0  # seconds to leave before the next request

    @property
    def posts(self) -> list[PostRecord]:
        return [record for record in self.records if isinstance(record, PostRecord)]


@dataclass(frozen=True)
class Access:
    """All that a client is given."""

    session: requests.Session
    url: str
    login_url: str = ""  # where the keys go; most platforms take them at `url`
    keys: Mapping[str, str] = field(default_factory=dict, repr=False)
    keep_tokens: Callable[[dict[str, str]], None] = lambda tokens: None  # they come back among the next client's keys
    budget: Budget | None = None  # for a platform that costs money


@dataclass(frozen=True)
class Subscription:
    url: str
    cursor: int | None = None  # with none, it begins now; it may repeat the last few posts
    accounts: Sequence[str] = ()  # their ids; with none, it is the whole stream
    allow_private: bool = False


@dataclass(frozen=True)
class ClosedAccount:
    """A stream's word that an account's posts are no longer public."""

    id: str
    for_good: bool


class PostStream(Protocol):
    cursor: int | None

    def read(self, seconds: float) -> list[Record | ClosedAccount]:
        """What comes within this time. Raises Outage when the connection is lost and nothing more can be read."""


class Client(ABC):
    name: ClassVar[str]
    label: ClassVar[str]
    refresh_size: ClassVar[int]  # how many references `refresh` takes at once
    smallest_page: ClassVar[int] = 1
    matches_here: ClassVar[bool] = False  # `search` picks the posts itself, with those that lack a spare word

    def __init__(self, access: Access) -> None:
        self._session, self._url, self._keys = access.session, access.url, dict(access.keys)
        self.has_answered = False
        self._session.hooks["response"].append(lambda *_, **__: setattr(self, "has_answered", True))

    @abstractmethod
    def check(self) -> str:
        """Try the connection at no cost, and say what it can do."""

    @abstractmethod
    def search(self, topic: Topic, cursor: Cursor, limit: int = 100) -> Page:
        """Posts with all of the topic's key words, newest first. Begin with an empty cursor."""

    @abstractmethod
    def timeline(self, account: Timeline, cursor: Cursor, limit: int = 100) -> Page: ...

    @abstractmethod
    def find_accounts(self, words: str, limit: int = 25) -> list[AccountRecord]:
        """Accounts whose name or description has these words, with their counts."""

    @abstractmethod
    def look_up(self, handles: Sequence[str]) -> list[AccountRecord]:
        """The accounts with exactly these handles. Unknown ones are left out."""

    @abstractmethod
    def refresh(self, references: Sequence[str]) -> Page:
        """These posts as they are now, and a Deletion for each one that is known to be gone."""

    def follow(self, subject: Topic | Timeline, cursor: Cursor, limit: int = 100) -> Page:
        """Called again and again with the last page's cursor, this gives every post once, also across restarts.

        A round of a topic has the posts with all its words first, and then those without each spare word in turn.
        """
        if isinstance(subject, Timeline):
            return self.timeline(subject, cursor, limit)
        spare = Keywords(subject.words).spare
        if self.matches_here or not spare:
            return self.search(subject, cursor, limit)
        turns, turn, places = ["", *spare], cursor.get("turn", 0), cursor.get("places", {})
        page = self.search(replace(subject, without=turns[turn]), places.get(turns[turn], {}), limit)
        next_turn = turn if page.more else (turn + 1) % len(turns)
        page.cursor = {"turn": next_turn, "places": places | {turns[turn]: page.cursor}}
        page.more = page.more or next_turn > 0
        return page

    def with_profiles(self, posts: Sequence[PostRecord]) -> list[PostRecord]:
        """Those of a stream's posts that may be stored, each with its author's profile."""
        return list(posts)

    def why_nothing(self, subject: Topic | Timeline) -> str:
        """What to tell an admin whose fetch ran to its end and found no post."""
        if isinstance(subject, Timeline):
            return gettext("The account has no new posts of its own.")
        return gettext("No post in this span of time has {demand}.", demand=Keywords(subject.words).demand())

    @contextmanager
    def _talking(self) -> Iterator[None]:
        """Turns a failed request, or a reply in an unknown shape, into a plain cause that cannot hold a key."""
        try:
            yield
        except Unreachable as error:
            raise Outage(gettext("{label} is out of reach: {error}", label=self.label, error=error)) from None
        except Refused as error:
            raise Rejected(str(error)) from None
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            raise Outage(
                gettext("{label} sent a reply that is not from its API. Check the server's address.", label=self.label)
            ) from None

    def _raise_if_busy(self, response: requests.Response, reset: datetime | None) -> None:
        if response.status_code == 429:
            raise RateLimited(self.label, reset or retry_after(response.headers))
        if response.status_code >= 500:
            raise Outage(
                gettext(
                    "{label} has an outage: it answered with status {status_code}.",
                    label=self.label,
                    status_code=response.status_code,
                )
            )

    def _refusal(self, response: requests.Response, reason: Any) -> Rejected:
        said = str(reason or gettext("no reason given"))
        for key in filter(None, self._keys.values()):
            said = said.replace(key, "…")
        return Rejected(
            gettext(
                "{label} refused the request (status {status_code}): {text}",
                label=self.label,
                status_code=response.status_code,
                text=clean_text(said[:200]),
            )
        )


def error_body(response: requests.Response) -> Json:
    """A proxy in front of the API may answer in HTML."""
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def epoch_time(seconds: str | None) -> datetime | None:
    return datetime.fromtimestamp(int(seconds), UTC) if seconds and seconds.isdigit() else None


def with_text(records: Iterable[Record]) -> list[Record]:
    """A bare picture or video gives nothing to search, grade or learn from."""
    return [record for record in records if not isinstance(record, PostRecord) or record.text]
