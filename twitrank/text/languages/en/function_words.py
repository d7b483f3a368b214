"""Tells English by its small words and its dictionary, which is far quicker than a model and decides most posts."""

import gzip
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_ENGLISH = frozenset(
    "the and of to is for that with you this it on at are was be have has from by my not will in after as says".split()  # noqa: SIM905
)
# Frequent in Spanish, Portuguese, French, German, Dutch, Italian, Indonesian, Tagalog or Turkish, and rare in English.
_NOT_ENGLISH = frozenset(
    "que de el los las por para una con del en es se lo y não um uma com em da na é les le des est et une pour dans "  # noqa: SIM905
    "du je pas sur und der ist nicht ich das mit ein für von zu het een ik niet voor op di che il non sono della "
    "yang dan ini itu aku ada untuk dengan ang mga ng sa ko naman bir ve bu için "
    "yg gak ga nggak tidak udah sudah banget bgt aja saya kamu gue gw juga lagi bisa mau tapi dari buat nih sih deh "
    "kak kok akan sama apa".split()
)
_SMALL = _ENGLISH | _NOT_ENGLISH
_MOSTLY = 0.6
# What posts have and a dictionary lacks.
_INFORMAL = (
    "lol lmao lmfao omg omfg wtf smh idk tbh btw imo pls plz thx thanks ok okay yeah yep nah haha hahaha bro bruh dude "
    "gonna wanna gotta im ive ur dont didnt doesnt isnt cant wont aint thats yall amp rt via vs pic pics tho cuz ppl "
    "ya yo da ta aww hahah vid km shit fuck fucking damn ll ve re don didn doesn isn wasn ain"
)


def is_english(text: str) -> bool | None:
    """None where the words do not tell. One small word alone may be another language's too, as "in" and "to" are."""
    words = text.lower().split()
    small = _SMALL.intersection(words)
    foreign = len(small - _ENGLISH)
    english = len(small) - foreign
    if foreign > max(english, 1):
        return False
    if english > foreign + 1 or (not foreign and len(dictionary().intersection(words)) > len(words) * _MOSTLY):
        return True
    return None


@cache
def dictionary() -> frozenset[str]:
    """In lower case, without names. The list is lemminflect's, read without loading the package and its models."""
    package = Path(find_spec("lemminflect").origin)  # type: ignore[union-attr, arg-type]
    with gzip.open(package.with_name("resources") / "lemma_lu.csv.gz", "rt", encoding="utf-8") as lines:
        forms = [line.partition(",")[0] for line in lines]
    small_words = Path(__file__).with_name("word_classes.txt").read_text("utf-8").split()
    return frozenset([*forms, *small_words, *_ENGLISH, *_INFORMAL.split()])
