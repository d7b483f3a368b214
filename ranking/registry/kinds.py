"""The kinds of model. The apps that train them lie above this one, so their functions and pages are named by string."""

from importlib.util import find_spec
from typing import NamedTuple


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
    trainer: str
    report_page: str
    methods: tuple[Method, ...]
    fallback: str = ""  # what serves while no version is live, if anything can


RANKER = Kind(
    "ranker",
    "Ranker",
    "Orders search results and the editors' desk. It learns from grades.",
    "ranking.relevance.training.train",
    "relevance:report",
    (
        Method("logistic", "Logistic (default)"),
        Method("boosted", "Boosted", needs=("lightgbm", "onnxruntime")),
        Method("published", "Published (nine signals)"),
    ),
    fallback="the starter coefficients",
)
NEWS = Kind(
    "news",
    "News model",
    "Tells news from chatter, and how important it is. It learns from news outlets' posts.",
    "ranking.news.training.train",
    "news:report",
    (Method("default", "Default"), Method("published", "Published (expert vote)")),
)
KINDS = {kind.key: kind for kind in (RANKER, NEWS)}
