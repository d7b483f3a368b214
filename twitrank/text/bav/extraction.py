from typing import NamedTuple

from twitrank.text.bav import chinese, english
from twitrank.text.bav.terms import Role, Term

_LONGEST_TEXT = 1000  # a report says who, what and where at its start


class Bav(NamedTuple):
    behavior: tuple[str, ...]
    actors: tuple[str, ...]
    venues: tuple[str, ...]
    keys: tuple[str, ...]  # the paper's BAV bag of words


def find_terms(text: str, language: str, *, published: bool = False) -> list[Term]:
    """Every mention, in order. `published` takes jieba's own tags as they come; English has one tagger."""
    text = text[:_LONGEST_TEXT]
    if language != "zh":
        return english.find_terms(text)
    return chinese.find_tagged_terms(text) if published else chinese.find_terms(text)


def extract(text: str, language: str, *, published: bool = False) -> Bav:
    """The distinct terms of an English ("en") or Chinese ("zh") text."""
    first: dict[str, Term] = {}
    for term in find_terms(text, language, published=published):
        first.setdefault(term.key, term)
    behavior, actors, venues = (
        tuple([term.written for term in first.values() if term.role is role])
        for role in (Role.BEHAVIOR, Role.ACTOR, Role.VENUE)
    )
    return Bav(behavior, actors, venues, tuple(first))
