"""The kinds of model. The apps that train them lie above this one, so their pages go by URL name."""

from importlib.util import find_spec
from typing import NamedTuple

from ranking.learning.encoder import FULL_EXTRA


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
    "Ranker",
    "Orders search results and the editors' desk. It learns from grades.",
    "relevance:report",
    (
        Method("logistic", "Logistic (default)"),
        Method("boosted", "Boosted", needs=FULL_EXTRA),
        Method("published", "Published (nine signals)"),
    ),
    fallback="the starter coefficients",
)
NEWS = Kind(
    "news",
    "News model",
    "Tells news from chatter, and what matters most. It learns from outlets' posts, and editors' marks and ratings.",
    "news:report",
    (Method("default", "Default"), Method("published", "Published (expert vote)")),
    fallback="the starter model",
)
KINDS = {kind.key: kind for kind in (RANKER, NEWS)}
