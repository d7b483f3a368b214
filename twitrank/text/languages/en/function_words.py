"""Rules English out by a text's small words. CLD2 passes over many short posts in these languages."""

_ENGLISH = frozenset(
    "the and of to is for that with you this it on at are was be have has from by my not will in after as says".split()  # noqa: SIM905
)
# Frequent in Spanish, Portuguese, French, German, Dutch, Italian, Indonesian, Tagalog or Turkish, and rare in English.
_NOT_ENGLISH = frozenset(
    "que de el los las por para una con del en es se lo y não um uma com em da na é les le des est et une pour dans "  # noqa: SIM905
    "du je pas sur und der ist nicht ich das mit ein für von zu het een ik niet voor op di che il non sono della "
    "yang dan ini itu aku ada untuk dengan ang mga ng sa ko naman bir ve bu için".split()
)


def are_foreign(text: str) -> bool:
    words = text.lower().split()
    foreign = len(_NOT_ENGLISH.intersection(words))
    return foreign > 1 and foreign > len(_ENGLISH.intersection(words))
