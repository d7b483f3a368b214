"""What to offer while a reader types: whole searches, accounts and events."""

import re
from dataclasses import dataclass, field

from ranking.search.events import EventOffer, event_offers
from ranking.search.forms import Search
from twitrank.posts.completion import IN_A_HURRY, Author, complete_handle, complete_run, complete_word
from twitrank.text.syntax import parse
from twitrank.text.tokens import UNSPACED
from twitrank.text.unicode import clean_text
from twitrank.text.words import LETTER

_LONGEST = 100  # characters; what is longer was pasted
_MOST_WORDS, _MOST_ACCOUNTS = 5, 3
_SHORTEST = 3  # bytes to offer accounts and events for, so one Chinese character will do
_LAST_HANDLE = re.compile(r"(?<!\S)(?P<minus>-?)(?:from[:：]@?|@)(?P<start>\w[\w.@-]*)\Z", re.IGNORECASE)
_LAST_WORD = re.compile(rf"(?P<run>[{UNSPACED}]+)\Z|(?<![^\W{UNSPACED}])(?<!['’./:]){LETTER}+\Z")


@dataclass
class Completions:
    words: list[str] = field(default_factory=list)  # each is the whole search
    accounts: list[tuple[str, Author]] = field(default_factory=list)  # the whole search, and whose posts it finds
    events: list[EventOffer] = field(default_factory=list)


def complete(typed: str) -> Completions:
    typed = clean_text(typed).lstrip()
    if len(typed) > _LONGEST:
        return Completions()
    if handle := _LAST_HANDLE.search(typed):
        return Completions(accounts=_accounts(typed[: handle.end("minus")], handle["start"], _MOST_WORDS))
    searches = _searches(typed)
    completions = Completions([search for search in searches if search.lower() != typed.lower()])
    if len(typed.encode()) >= _SHORTEST:
        if re.fullmatch(r"\w[\w.-]*", typed):
            completions.accounts = _accounts("", typed, _MOST_ACCOUNTS)
        # A run of Chinese is a search as it stands, and half a word is not.
        likeliest = searches[0] if searches and typed[-1].isascii() else typed
        completions.events = event_offers(Search.of(likeliest, IN_A_HURRY, correct=False))
    return completions


def _searches(typed: str) -> list[str]:
    if not (last := _LAST_WORD.search(typed)):
        return []
    before, start = typed[: last.start()], last[0]
    completed = (complete_run if last["run"] else complete_word)(start, parse(before).terms, _MOST_WORDS)
    return [before + start + word[len(start) :] for word in completed]


def _accounts(before: str, start: str, most: int) -> list[tuple[str, Author]]:
    return [(f"{before}from:{author.handle}", author) for author in complete_handle(start, most)]
