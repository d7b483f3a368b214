"""The four grades as editors read them, unless a project words them itself."""

from typing import NamedTuple


class Level(NamedTuple):
    grade: int
    name: str
    meaning: str


RELEVANCE = (
    Level(0, "Unrelated", "Neither text nor link is about this event, even if the words match."),
    Level(1, "Marginal", "Touches the event but tells you little: a bare reaction, or mixed with other matters."),
    Level(
        2, "Relevant", "Mostly about the event, with some facts in the text or link. May be partly opinion or wrong."
    ),
    Level(
        3, "Informative", "Text and link are wholly about the event, look accurate, and add something worth knowing."
    ),
)
NEWS = (
    Level(0, "Not news", "Chat, opinion, advice, a joke or an advertisement. It reports no recent event."),
    Level(1, "Minor news", "Reports a recent event that is routine, or matters to few people."),
    Level(2, "Notable news", "Reports a recent event that matters to a city, a trade or a large group."),
    Level(3, "Major news", "Reports a recent event that would lead a national news page."),
)
# In the place of the last three, where importance is not asked.
ANY_NEWS = Level(1, "News", "Reports a recent event of public interest, however small.")
