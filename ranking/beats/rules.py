"""Which posts a beat catches. Its page, its preview and its alerts all go by these rules."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from twitrank.text.places.area_names import Area
from twitrank.text.places.areas import areas_in
from twitrank.text.places.typed import UnlistedPlace, read_places
from twitrank.text.syntax import Phrase, parse
from twitrank.text.terms import needle

Run = tuple[str, ...]  # tokens that follow one another; a word is a run of one

# Up to a comma or a line's end, but not one inside quotation marks or a number.
_ALTERNATIVE = re.compile(r'(?:["“「][^"”」\n]*["”」]|\d,\d{3}|[^,，、;；\n])+')
_HANDLE = re.compile(r"[^\s,，、;；]+")
_PROFILE_ADDRESS = re.compile(r"https?://(?P<host>[^/]+)/(?:profile/|n/)?(?P<at>@?)(?P<handle>[^/?#]+).*")


class PostFacts(NamedTuple):
    text: str
    tokens: str
    language: str
    handle: str | None  # in lower case


@dataclass(frozen=True)
class Rules:
    """A post must meet each part that is given. Within a part, any one of the alternatives will do."""

    wordings: tuple[tuple[Run, ...], ...] = ()  # a post has one if it has all of its runs
    places: tuple[Area | UnlistedPlace, ...] = ()
    handles: frozenset[str] = frozenset()
    excluded: tuple[Run, ...] = ()
    excluded_handles: frozenset[str] = frozenset()
    language: str = ""

    def catches(self, post: PostFacts) -> bool:
        return (
            (not self.handles or post.handle in self.handles)
            and self.allows(post)
            and (not self.wordings or self._has_words(f" {post.tokens} "))
            and (not self.places or self._has_place(post.text))
        )

    def allows(self, post: PostFacts) -> bool:
        """Whether the post may tell of an event that is in the beat already."""
        return (
            self.language in ("", post.language)
            and post.handle not in self.excluded_handles
            and not (self.excluded and any(needle(run) in f" {post.tokens} " for run in self.excluded))
        )

    @cached_property
    def areas(self) -> list[Area]:
        return [place for place in self.places if isinstance(place, Area)]

    @cached_property
    def unlisted(self) -> list[UnlistedPlace]:
        return [place for place in self.places if isinstance(place, UnlistedPlace)]

    @cached_property
    def _needles(self) -> list[list[str]]:
        return [[needle(run) for run in wording] for wording in self.wordings]

    def _has_words(self, tokens: str) -> bool:
        return any(all(wanted in tokens for wanted in wording) for wording in self._needles)

    def _has_place(self, text: str) -> bool:
        return not areas_in(text).isdisjoint(self.areas) or any(place.is_named_in(text) for place in self.unlisted)


@lru_cache(maxsize=5000)
def read_rules(
    words: str = "", places: str = "", accounts: str = "", exclusions: str = "", language: str = ""
) -> Rules:
    """From a beat's fields. Among the words, a search's from:handle and -exclusions hold for the whole beat."""
    searches = [parse(alternative) for alternative in alternatives(words)]
    wordings = [(*((term,) for term in each.terms), *(phrase.tokens for phrase in each.phrases)) for each in searches]
    excluded = [phrase.tokens for search in searches for phrase in search.excluded]
    excluded_handles = {handle for search in searches for handle in search.excluded_authors}
    for exclusion in alternatives(exclusions):
        exclusion = exclusion.removeprefix("-")
        if exclusion.lower().startswith(("@", "from:")):
            excluded_handles.update(read_handles(exclusion))
        else:
            excluded.append(Phrase.of(exclusion).tokens)
    return Rules(
        wordings=_distinct(wordings),
        places=tuple(read_places(places)) if places.strip() else (),
        handles=frozenset([*read_handles(accounts), *(handle for search in searches for handle in search.authors)]),
        excluded=_distinct(excluded),
        excluded_handles=frozenset(excluded_handles),
        language=language,
    )


def alternatives(typed: str) -> list[str]:
    found = (each.strip() for each in _ALTERNATIVE.findall(typed.replace(" OR ", ",")))
    return [each for each in found if each]


def read_handles(typed: str) -> Iterator[str]:
    """Each may have an @ or from: before it, or be the address of a profile."""
    for handle in _HANDLE.findall(typed.lower()):
        if address := _PROFILE_ADDRESS.fullmatch(handle):
            is_on_mastodon = address["at"] and "@" not in address["handle"]
            handle = f"{address['handle']}@{address['host']}" if is_on_mastodon else address["handle"]
        if handle := handle.removeprefix("from:").removeprefix("@"):
            yield handle


def _distinct(runs: Iterable[tuple]) -> tuple:
    return tuple(dict.fromkeys(filter(None, runs)))
