"""Reads what was typed into the search box: words, "exact phrases", from:handle and -exclusions.

No text is an error.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from twitrank.text.tokens import STOP_WORDS, UNSPACED, URL, phrase_tokens, query_terms, with_names_marked

T = TypeVar("T")

MAX_LENGTH = 1000
MAX_TOKENS = 64
MAX_HANDLES = 20

_QUOTES = '"“”„«»「」『』＂'
_MINUS = "[-−－]"
# Chinese has no spaces, so there a minus may follow the word before it. Before a digit it is part of a name: 歼-20.
_MINUS_IN_CHINESE = rf"(?<=[{UNSPACED}]){_MINUS}(?=[^\W\d_]|[{_QUOTES}])"
# Elsewhere it excludes only at the start of a word, and not before a number: "covid-19" and "-5 degrees" are words.
_OPENING_MINUS = rf"(?<![^\s{_QUOTES}]){_MINUS}(?!{_MINUS}|\s|\d+(?:[.,]\d+)?(?:°\w?|%)?(?:\s|$))"
_PART = re.compile(
    rf"(?P<minus>{_OPENING_MINUS}|{_MINUS_IN_CHINESE})?"
    rf"(?:(?i:from)[:：]@?(?P<handle>\w[\w.@-]*(?<![.@]))"
    rf"|[{_QUOTES}](?P<quoted>[^{_QUOTES}]*)[{_QUOTES}]"
    rf"|[{_QUOTES}]?(?P<word>(?:(?!{_MINUS_IN_CHINESE})[^\s{_QUOTES}])+))"
)
# Not a handle, a tag, an acronym, or a part of something with digits or dots.
_PLAIN_WORD = re.compile(rf"(?<![^\W{UNSPACED}])(?<![@#$./'’])[A-Za-z][a-z]{{3,29}}(?![^\W{UNSPACED}]|[./@]\w|['’]t)")
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True)
class Phrase:
    text: str
    tokens: tuple[str, ...]  # as they follow one another in a post that has the phrase

    @classmethod
    def of(cls, text: str) -> "Phrase":
        # A hashtag by itself is one word, in whatever letter case a post spells it. "U.S." by itself is not "us".
        spelled = with_names_marked(text.removeprefix("#")) if len(text.split()) == 1 else text
        return cls(" ".join(text.split()), tuple(phrase_tokens(spelled)))


@dataclass(frozen=True)
class SearchText:
    words: str  # what to look for, as typed but without operators
    phrases: tuple[Phrase, ...] = ()
    excluded: tuple[Phrase, ...] = ()
    shortened: bool = False  # the end of a very long text was left out
    authors: tuple[str, ...] = ()  # handles in lower case, of which a post must be by one
    excluded_authors: tuple[str, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.words or self.authors)

    @property
    def terms(self) -> list[str]:
        return query_terms(self.words)[:MAX_TOKENS]

    @property
    def highlighted_terms(self) -> list[str]:
        """What to highlight: the terms, and the stop words of phrases too."""
        return self.terms + [token for phrase in self.phrases for token in phrase.tokens if token in STOP_WORDS]


def _parts(text: str) -> Iterator[re.Match[str]]:
    """Each stands where it does in the text."""
    visible = _INVISIBLE.sub(" ", text[:MAX_LENGTH])
    return _PART.finditer(URL.sub(lambda link: " " * len(link[0]), visible))


def _loose_words(text: str) -> Iterator[re.Match[str]]:
    for part in _parts(text):
        if part["word"] and not part["minus"]:
            yield from _PLAIN_WORD.finditer(part.string, *part.span("word"))


def correctable_words(text: str) -> list[str]:
    """In lower case. What stands in quotation marks or after a minus is meant as it is spelled."""
    return [word[0].lower() for word in _loose_words(text)]


def with_corrections(text: str, corrections: Mapping[str, str]) -> str:
    """The text with each corrected word in its place, capitalised if it was."""
    text = _INVISIBLE.sub(" ", text)
    for word in reversed(list(_loose_words(text))):
        if meant := corrections.get(word[0].lower()):
            text = text[: word.start()] + (meant.capitalize() if word[0].istitle() else meant) + text[word.end() :]
    return text.strip()


def parse(text: str) -> SearchText:
    """A quotation mark without a partner is ignored, and so is whatever has no letter or digit in it."""
    words: list[str] = []
    phrases: list[Phrase] = []
    excluded: list[Phrase] = []
    authors: list[str] = []
    excluded_authors: list[str] = []
    tokens_left, shortened = MAX_TOKENS, len(text) > MAX_LENGTH
    for part in _parts(text):
        if part["handle"]:
            if len(authors) + len(excluded_authors) < MAX_HANDLES:
                (excluded_authors if part["minus"] else authors).append(part["handle"].lower())
            else:
                shortened = True
            continue
        phrase = Phrase.of(part["word"] or part["quoted"])
        while len(phrase.tokens) > tokens_left:
            length_that_fits = len(phrase.text) * tokens_left // len(phrase.tokens)
            phrase, shortened = Phrase.of(phrase.text[:length_that_fits]), True
        tokens_left -= len(phrase.tokens)
        if not phrase.tokens:
            continue
        if part["minus"]:
            excluded.append(phrase)
            continue
        words.append(phrase.text)
        if part["quoted"]:
            phrases.append(phrase)
    return SearchText(
        " ".join(words),
        _distinct(phrases),
        _distinct(excluded),
        shortened,
        _distinct(authors),
        _distinct(excluded_authors),
    )


def _distinct(items: list[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(items))
