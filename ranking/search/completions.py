"""What to offer while a reader types: whole searches, accounts and events."""

import re
from dataclasses import dataclass, field

from ranking.news.display.event_cards import load_event_cards
from ranking.news.models import Event
from ranking.search.events import matching_events
from ranking.search.forms import Search
from twitrank.core.caching import Cache
from twitrank.posts.completion import Author, complete_handle, complete_run, complete_word
from twitrank.text.syntax import parse
from twitrank.text.tokens import UNSPACED
from twitrank.text.unicode import clean_text
from twitrank.text.words import LETTER

_LONGEST = 100  # characters; what is longer was pasted
_MOST_WORDS, _MOST_ACCOUNTS = 5, 3
_SHORTEST_HANDLE = 3  # bytes, so one Chinese character will do
_POSTS_FOR_EVENTS = 150
_LAST_HANDLE = re.compile(r"(?<!\S)(?P<minus>-?)(?:from[:：]@?|@)(?P<start>\w[\w.@-]*)\Z", re.IGNORECASE)
_LAST_WORD = re.compile(rf"(?P<run>[{UNSPACED}]+)\Z|(?<![^\W{UNSPACED}])(?<!['’./:]){LETTER}+\Z")

_headlines: Cache[tuple[str, str]] = Cache(size=500)


@dataclass
class Completions:
    words: list[str] = field(default_factory=list)  # each is the whole search
    accounts: list[tuple[str, Author]] = field(default_factory=list)  # the whole search, and whose posts it finds
    events: list[tuple[Event, str, str]] = field(default_factory=list)  # with headline and fact-check mark


def complete(typed: str) -> Completions:
    typed = clean_text(typed).lstrip()
    if len(typed) > _LONGEST:
        return Completions()
    if handle := _LAST_HANDLE.search(typed):
        return Completions(accounts=_accounts(typed[: handle.end("minus")], handle["start"], _MOST_WORDS))
    searches = _searches(typed)
    is_one_word = re.fullmatch(r"\w[\w.-]*", typed) and len(typed.encode()) >= _SHORTEST_HANDLE
    return Completions(
        [search for search in searches if search.lower() != typed.lower()],
        _accounts("", typed, _MOST_ACCOUNTS) if is_one_word else [],
        _events(searches[0] if searches and typed[-1].isascii() else typed),
    )


def _searches(typed: str) -> list[str]:
    if not (last := _LAST_WORD.search(typed)):
        return []
    before, start = typed[: last.start()], last[0]
    completed = (complete_run if last["run"] else complete_word)(start, parse(before).terms, _MOST_WORDS)
    return [before + start + word[len(start) :] for word in completed]


def _accounts(before: str, start: str, most: int) -> list[tuple[str, Author]]:
    return [(f"{before}from:{author.handle}", author) for author in complete_handle(start, most)]


def _events(typed: str) -> list[tuple[Event, str, str]]:
    best = matching_events(Search.of(typed, correct=False), posts=_POSTS_FOR_EVENTS, rounds=1)
    found = Event.objects.in_bulk(best)
    events = [(found[pk], *_headline(found[pk])) for pk in best if pk in found]
    return [event for event in events if event[1]]


def _headline(event: Event) -> tuple[str, str]:
    """And its mark. Choosing one takes longer than all the rest, and each key that is typed asks again."""

    def choose() -> tuple[str, str]:
        return next(((card.headline, card.fact_check) for card in load_event_cards([event.pk])), ("", ""))

    return _headlines.get((event.pk, event.changed_at), choose)
