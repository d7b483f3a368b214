"""Traditional Chinese characters as simplified ones, so that either spelling finds the other."""

import re
from functools import cache

from opencc import OpenCC

_BLOCKS = (range(0x3400, 0xA000), range(0xF900, 0xFB00))
_TAIWAN_VARIANTS = {"著": "着"}  # OpenCC's table for Taiwan would also change the simplified 么


@cache
def _table() -> str:
    """Each character's simplified form, at its code point."""
    characters = [chr(point) for block in _BLOCKS for point in block]
    convert = OpenCC("hk2s").convert  # the standard forms, and Hong Kong's
    forms = convert(convert("\n".join(characters))).split("\n")  # a few forms have a simpler one again
    table = list(map(chr, range(_BLOCKS[-1].stop)))
    for character, form in [*zip(characters, forms, strict=True), *_TAIWAN_VARIANTS.items()]:
        if len(form) == 1 and ord(form) in _BLOCKS[0]:
            table[ord(character)] = form
    return "".join(table)


def simplified(text: str) -> str:
    """Character by character: going by words, as OpenCC would, a search and a post could come out differently."""
    return text.translate(_table())


def written_forms(character: str) -> list[str]:
    """Every character that `simplified` turns into this one, and itself."""
    return sorted({character, *(chr(found.start()) for found in re.finditer(re.escape(character), _table()))})
