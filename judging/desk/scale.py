"""The grades that a query takes."""

from judging.projects.wording import ANY_NEWS, RELEVANCE, Level
from judging.queries.models import Query

GRADES = range(len(RELEVANCE))


def scale_of(query: Query) -> tuple[Level, ...]:
    scale = query.project.scale
    return scale if query.rates_importance else (scale[0], ANY_NEWS)
