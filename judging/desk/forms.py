from typing import Any

from django import forms

from judging.desk.answers import SubmittedAnswer
from judging.desk.assignments import assignable_users
from judging.desk.scale import GRADES
from judging.queries.models import Query
from judging.queries.models.query import MOST_OPINIONS


class TeamForm(forms.Form):
    opinions = forms.IntegerField(label="Editors for each post", min_value=1, max_value=MOST_OPINIONS)
    second_opinion_percent = forms.IntegerField(
        label="Second opinions, %",
        min_value=0,
        max_value=100,
        help_text="With one editor a post, this share of the posts goes to a second.",
    )
    assigned = forms.ModelMultipleChoiceField(
        assignable_users(),
        label="Assigned to",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With nobody ticked, every editor may grade.",
    )

    def changed_rules(self) -> dict[str, Any]:
        """Only what the admin changed, so that one rule never resets another."""
        return {name: self.cleaned_data[name] for name in self.changed_data}


class ManyQueriesForm(TeamForm):
    """Every rule starts blank, which leaves it as it is."""

    everyone = forms.BooleanField(label="Open to every editor")
    queries = forms.ModelMultipleChoiceField(
        Query.objects.all(), error_messages={"required": "Tick the queries that these rules are for."}
    )

    def __init__(self, data: Any = None) -> None:
        super().__init__(data)
        self.fields["assigned"].help_text = "Those ticked replace the present editors."
        for name, field in self.fields.items():
            field.required = name == "queries"

    def visible_fields(self) -> list[forms.BoundField]:
        """The queries are ticked in the table."""
        return [field for field in super().visible_fields() if field.name != "queries"]

    def clean(self) -> None:
        if {"assigned", "everyone"} <= set(self.changed_data):
            raise forms.ValidationError("Tick some editors or “Open to every editor”, not both.")
        if self.changed_data == ["queries"]:
            raise forms.ValidationError("Fill in the rules that you want to change.")

    def changed_rules(self) -> dict[str, Any]:
        rules = super().changed_rules()
        del rules["queries"]
        if rules.pop("everyone", False):
            rules["assigned"] = []
        return rules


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

    def __init__(self, query: Query, data: Any = None) -> None:
        initial = {name: getattr(query, name) for name in self.base_fields}
        assigned = list(assignable_users().filter(assigned_queries=query).values_list("pk", flat=True))
        super().__init__(data, initial=initial | {"assigned": assigned}, auto_id="rules-%s")
        # The page sends back what it showed, so that an old one does not undo a colleague's change to another rule.
        for field in self.fields.values():
            field.show_hidden_initial = True


class DecisionForm(forms.Form):
    candidate = forms.IntegerField(min_value=0, max_value=2**63 - 1)
    added_at = forms.DateTimeField(required=False)
    replaces = forms.IntegerField(required=False)
    answer = forms.ChoiceField(choices=[(choice, choice) for choice in (*GRADES, "cant_tell", "clear")])

    def decision(self) -> SubmittedAnswer:
        choice = self.cleaned_data["answer"]
        fields = {name: self.cleaned_data[name] for name in ("candidate", "added_at")}
        return (
            SubmittedAnswer(grade=int(choice), **fields) if choice.isdigit() else SubmittedAnswer(kind=choice, **fields)
        )
