from typing import Any

from django import forms

from judging.queries.models import Query
from judging.queries.models.query import MOST_OPINIONS
from twitrank.people.models import Role, User


class TeamForm(forms.Form):
    opinions = forms.IntegerField(label="Editors for each post", min_value=1, max_value=MOST_OPINIONS, initial=1)
    second_opinion_percent = forms.IntegerField(
        label="Second opinions, %",
        min_value=0,
        max_value=100,
        initial=0,
        help_text="With one editor a post, this share of the posts goes to a second.",
    )
    assigned = forms.ModelMultipleChoiceField(
        User.objects.filter(role__gte=Role.EDITOR).order_by("username"),
        label="Assigned to",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With nobody ticked, every editor may grade.",
    )


class ManyQueriesForm(TeamForm):
    queries = forms.ModelMultipleChoiceField(
        Query.objects.all(), error_messages={"required": "Tick the queries that these rules are for."}
    )

    def visible_fields(self) -> list[forms.BoundField]:
        """The queries are ticked in the table."""
        return [field for field in super().visible_fields() if field.name != "queries"]


class RulesForm(TeamForm):
    order = forms.ChoiceField(choices=Query.Order.choices)
    seed = forms.IntegerField(
        min_value=0, max_value=2**31 - 1, help_text="Fixes the random order, and which posts get a second opinion."
    )
    criteria = forms.CharField(
        label="Added criteria",
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 3}),
        help_text="Editors see this beside every post, with the four grades.",
    )

    @classmethod
    def of(cls, query: Query, data: Any = None) -> "RulesForm":
        initial = {name: getattr(query, name) for name in cls.base_fields} | {"assigned": query.assigned.all()}
        return cls(data, initial=initial, auto_id="rules-%s")
