"""The four grades as editors read them, unless a project words them itself."""

from typing import NamedTuple

from twitrank.core.translation import gettext_lazy


class Level(NamedTuple):
    grade: int
    name: str
    meaning: str


RELEVANCE = (
    Level(
        0,
        gettext_lazy("Unrelated"),
        gettext_lazy("Neither text nor link is about this event, even if the words match."),
    ),
    Level(
        1,
        gettext_lazy("Marginal"),
        gettext_lazy("Touches the event but tells you little: a bare reaction, or mixed with other matters."),
    ),
    Level(
        2,
        gettext_lazy("Relevant"),
        gettext_lazy("Mostly about the event, with some facts in the text or link. May be partly opinion or wrong."),
    ),
    Level(
        3,
        gettext_lazy("Informative"),
        gettext_lazy("Text and link are wholly about the event, look accurate, and add something worth knowing."),
    ),
)
NEWS = (
    Level(
        0,
        gettext_lazy("Not news"),
        gettext_lazy("Chat, opinion, advice, a joke or an advertisement. It reports no recent event."),
    ),
    Level(
        1, gettext_lazy("Minor news"), gettext_lazy("Reports a recent event that is routine, or matters to few people.")
    ),
    Level(
        2,
        gettext_lazy("Notable news"),
        gettext_lazy("Reports a recent event that matters to a city, a trade or a large group."),
    ),
    Level(3, gettext_lazy("Major news"), gettext_lazy("Reports a recent event that would lead a national news page.")),
)
# In the place of the last three, where importance is not asked.
ANY_NEWS = Level(1, gettext_lazy("News"), gettext_lazy("Reports a recent event of public interest, however small."))
