"""Tells English by its small words, which is ten times as quick as a model and decides most posts."""

_ENGLISH = frozenset(
    "the and of to is for that with you this it on at are was be have has from by my not will in after as says".split()  # noqa: SIM905
)
# Frequent in Spanish, Portuguese, French, German, Dutch, Italian, Indonesian, Tagalog or Turkish, and rare in English.
_NOT_ENGLISH = frozenset(
    "que de el los las por para una con del en es se lo y não um uma com em da na é les le des est et une pour dans "  # noqa: SIM905
    "du je pas sur und der ist nicht ich das mit ein für von zu het een ik niet voor op di che il non sono della "
    "yang dan ini itu aku ada untuk dengan ang mga ng sa ko naman bir ve bu için".split()
)


def is_english(text: str) -> bool | None:
    """None where the small words do not tell."""
    words = text.lower().split()
    english, foreign = len(_ENGLISH.intersection(words)), len(_NOT_ENGLISH.intersection(words))
    if foreign > max(english, 1):
        return False
    return True if english else None
