"""The admin's panel on a query's page: progress, rules, closing and deleting."""

from typing import Any

from judging.desk.final_grades import has_model_labels, open_disagreements
from judging.desk.forms import RulesForm
from judging.desk.scale import scale_of
from judging.desk.workload import workload
from judging.queries.models import Query


def panel_context(query: Query) -> dict[str, Any]:
    load = workload(query)
    return {
        "query": query,
        "load": load,
        "by_grade": [(level, load.by_grade[level.grade]) for level in scale_of(query)],
        "disagreements": open_disagreements([query]),
        "model_labelled": has_model_labels([query]),
        "form": RulesForm(query),
    }
