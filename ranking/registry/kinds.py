"""The kinds of model. The apps that train them lie above this one, so their pages go by URL name."""

from importlib.util import find_spec
from typing import NamedTuple

from ranking.learning.encoder import FULL_EXTRA
from twitrank.core.translation import gettext_lazy


class Method(NamedTuple):
    name: str
    label: str
    needs: tuple[str, ...] = ()  # packages of the `full` extra

    @property
    def available(self) -> bool:
        return all(map(find_spec, self.needs))


class Kind(NamedTuple):
    key: str
    name: str
    purpose: str
    report_page: str
    methods: tuple[Method, ...]
    fallback: str  # what serves while no version is live

    @property
    def default_method(self) -> str:
        return self.methods[0].name

    @property
    def method_names(self) -> list[str]:
        return [method.name for method in self.methods]


RANKER = Kind(
    "ranker",
    gettext_lazy("Ranker"),
    gettext_lazy("Orders search results and the editors' desk. It learns from grades."),
    "relevance:report",
    (
        Method("logistic", gettext_lazy("Logistic (default)")),
        Method("boosted", gettext_lazy("Boosted"), needs=FULL_EXTRA),
        Method("published", gettext_lazy("Published (nine signals)")),
    ),
    fallback=gettext_lazy("the starter coefficients"),
)
NEWS = Kind(
    "news",
    gettext_lazy("News model"),
    gettext_lazy(
        "Tells news from chatter, and what matters most. It learns from outlets' posts, and editors' marks and ratings."
    ),
    "news:report",
    (Method("default", gettext_lazy("Default")), Method("published", gettext_lazy("Published (expert vote)"))),
    fallback=gettext_lazy("the starter model"),
)
KINDS = {kind.key: kind for kind in (RANKER, NEWS)}
