"""A query's words, in a form that no platform can take for an operator."""

import re
import unicodedata
from functools import cached_property

from twitrank.core.translation import gettext
from twitrank.platforms.errors import Rejected
from twitrank.text.terms import Terms
from twitrank.text.tokens import STOP_WORDS, URL, query_terms, token_string, tokenize
from twitrank.text.unicode import normalize

MAX_WORDS = 5  # nearly all must match, and a whole headline would match nothing
MAX_WORD_LENGTH = 60  # five of them fit a search of 512 characters

_JOINED = re.compile(r"[^ '.-]+(?:['.-][^ '.-]+)*")
_HASHTAG = re.compile(r"#(\w+)")


class Keywords:
    def __init__(self, text: str) -> None:
        text = URL.sub(" ", normalize("NFKC", text)).replace("’", "'")
        # Marks are kept with letters and digits, since Hindi and Thai spell their vowels with them.
        plain = "".join(each if each in "'.-" or unicodedata.category(each)[0] in "LMN" else " " for each in text)
        found = [word.removesuffix("'s")[:MAX_WORD_LENGTH] for word in _JOINED.findall(plain)]
        words = list({word.casefold(): word for word in found if tokenize(word)}.values())
        self.words = ([word for word in words if not STOP_WORDS.issuperset(tokenize(word))] or words)[:MAX_WORDS]

    @cached_property
    def spare(self) -> list[str]:
        """A post may lack one of these, since few posts on an event have every word of a long query.

        The only name and the only common word are never spared: "Los Angeles" alone is not about its wildfire.
        """
        names = [word for word in self.words if word[0].isupper()]
        kinds = (names, [word for word in self.words if word not in names])
        return [word for kind in kinds if len(kind) > 1 and len(self.words) > 2 for word in kind][::-1]

    def demand(self) -> str:
        """What a post must have, as the end of a sentence."""
        if not self.spare:
            return gettext("all of these words: {words}", words=", ".join(self.words))
        needed = "".join(gettext("{word}, and ", word=word) for word in self.words if word not in self.spare)
        others = [word for word in self.words if word in self.spare]
        if len(others) == 2:
            return needed + gettext("{one} or {other}", one=others[0], other=others[1])
        return gettext(
            "{needed}at least {count} of these words: {others}",
            needed=needed,
            count=len(others) - 1,
            others=", ".join(others),
        )

    def quoted(self, without: str = "") -> str:
        """The platforms read a quoted word as itself, and a space as "and"."""
        self._require_words()
        return " ".join(f'"{word}"' for word in self.words if word != without)

    def plain(self) -> str:
        """For finding accounts, where there are no operators."""
        self._require_words()
        return " ".join(self.words)

    def hashtags(self, most: int) -> list[str]:
        """The words run together, as in #HarbourFire, then the names, and then each by itself, longest first."""
        self._require_words()
        tags = [_as_tag(word) for word in self.words]
        names = "".join(_as_tag(word) for word in self.words if word[0].isupper())
        ranked = dict.fromkeys(["".join(tags), names, *sorted(tags, key=len, reverse=True)])
        return [tag for tag in ranked if tag and not tag.isdigit()][:most]

    def match(self, post: "Searchable") -> bool:
        """Whether the post has every word but a spare one, in any inflection or inside a hashtag."""
        lacking = (
            word
            for word, terms, tag in self._spellings
            if not terms.all_in(post.tokens) and not (len(tag) > 2 and tag in post.hashtags)
        )
        first = next(lacking, None)
        return bool(self.words) and (first is None or (first in self.spare and next(lacking, None) is None))

    @cached_property
    def _spellings(self) -> list[tuple[str, Terms, str]]:
        return [(word, Terms(query_terms(word)), _as_tag(word)) for word in self.words]

    def _require_words(self) -> None:
        if not self.words:
            raise Rejected(gettext("The query has no letters or digits to search for."))


class Searchable:
    """A post's text, prepared once for any number of queries."""

    def __init__(self, text: str) -> None:
        self.tokens = token_string(text)
        self.hashtags = " ".join(_HASHTAG.findall(text)).lower()


def _as_tag(word: str) -> str:
    return re.sub(r"['.-]", "", word).lower()
