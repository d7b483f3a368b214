from typing import Any

from django.db.models import Count
from django.template import Library

from judging.desk.forms import RulesForm
from judging.desk.grades import has_model_labels, open_disagreements
from judging.desk.scale import SCALE
from judging.desk.workload import workload
from judging.queries.models import Query

register = Library()


@register.inclusion_tag("desk/_query_panel.html")
def query_judging(query: Query) -> dict[str, Any]:
    """The admin's panel on a query's page: progress, rules, closing and deleting."""
    counts = dict(query.candidates.filter(leads=True).values_list("grade").annotate(Count("pk")))
    return {
        "query": query,
        "load": workload(query),
        "by_grade": [(level, counts.get(level.grade, 0)) for level in SCALE],
        "disagreements": open_disagreements([query]),
        "model_labelled": has_model_labels([query]),
        "form": RulesForm.of(query),
    }
