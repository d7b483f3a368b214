"""Whether a text tells of what its writer saw, heard or went through, by each language's `first_hand.txt`.

look for: WORDS   Nearly every such text has one of these, so the index can find the few that are worth reading.
set NAME: REGEX   The patterns below it may use NAME for this.
sign: REGEX       The writer is there. Patterns see the text in lower case and simplified characters.
unless: REGEX     It is supposed, remembered or somebody else's, after all.
KIND: WORDS       What witnesses say of a kind in `happenings.txt`, before they know what has happened.
"""

import re
from collections import defaultdict
from functools import cache

from twitrank.text.characters import simplified
from twitrank.text.markup import QUOTE_MARKER, opens_as_repost, plain_text
from twitrank.text.tokens import query_terms
from twitrank.text.word_lists import lines_of

_QUOTATION = re.compile(r"""["“「][^"“”」]*(?:["”」]|$)|(?:^|(?<=\s))['‘]\w.{8,200}?\S['’](?!\w)""")
_READ = 400  # characters


class FirstHandRules:
    def __init__(self) -> None:
        lines, names = defaultdict[str, list[str]](list), dict[str, str]()
        for line in filter(None, lines_of("first_hand.txt")):
            key, _, value = line.partition(": ")
            value = re.sub("(?<!\\\\)[A-Z]{3,}", lambda name: names[name[0]], value)
            if key.startswith("set "):
                names[key.removeprefix("set ")] = value
            else:
                lines[key].append(value)
        self.words_to_look_for = " ".join(lines.pop("look for")).split()
        self._signs, self._unless = (_by_script(lines.pop(key)) for key in ("sign", "unless"))
        self.reporters_words, self.witnesses_words = defaultdict[str, set[str]](set), dict[str, set[str]]()
        for kind, _, words in (line.partition(":") for line in lines_of("happenings.txt")):
            self.reporters_words[kind].update(query_terms(words))
        for kind, terms in self.reporters_words.items():
            self.witnesses_words[kind] = terms | set(query_terms(" ".join(lines[kind])))

    def is_first_hand(self, text: str) -> bool:
        if opens_as_repost(text):
            return False
        own = QUOTE_MARKER.split(text[:_READ], maxsplit=1)[0]
        own = simplified(_QUOTATION.sub(" ", plain_text(own)).replace("#", "").lower())
        scripts = (True,) if own.isascii() else (True, False)
        has_sign = any(self._signs[is_latin].search(own) for is_latin in scripts)
        return has_sign and not any(self._unless[is_latin].search(own) for is_latin in scripts)


def _by_script(patterns: list[str]) -> dict[bool, re.Pattern[str]]:
    """Those in Latin letters apart from the others, which most texts then need not be searched for."""
    grouped = defaultdict(list)
    for pattern in patterns:
        grouped[re.search("[a-z]{2}", pattern) is not None].append(pattern)
    return {is_latin: re.compile("|".join(some)) for is_latin, some in grouped.items()}


@cache
def first_hand_rules() -> FirstHandRules:
    return FirstHandRules()
