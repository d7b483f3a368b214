from datetime import datetime, timedelta
from typing import Any, cast

from django import forms
from django.db.models import QuerySet
from django.utils import timezone

from judging.desk.answers import LONGEST_NOTE, SubmittedAnswer
from judging.desk.models import KnownGrade
from judging.desk.scale import GRADES, scale_of
from judging.projects.forms import RuleFields
from judging.projects.membership import editors_of
from judging.projects.models import Project
from judging.queries.models import Candidate, Query
from judging.queries.sample_form import set_aside_field
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.people.models import User


class TeamForm(RuleFields):
    assigned = forms.ModelMultipleChoiceField(
        User.objects.none(),
        label=gettext_lazy("Assigned to"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=gettext_lazy("With nobody ticked, every editor may grade."),
    )

    def __init__(self, project: Project, data: Any = None, **options: Any) -> None:
        super().__init__(data, **options)
        _offer(self, "assigned", editors_of(project))
        if not project.open_to_all:
            self.fields["assigned"].help_text = gettext("With nobody ticked, every member of the project may grade.")

    def changed_rules(self) -> dict[str, Any]:
        """Only what the admin changed, so that one rule never resets another."""
        return {name: self.cleaned_data[name] for name in self.changed_data}


class ManyQueriesForm(TeamForm):
    """Every rule starts blank, which leaves it as it is."""

    everyone = forms.BooleanField(label=gettext_lazy("Open to every editor"))
    queries = forms.ModelMultipleChoiceField(
        Query.objects.none(), error_messages={"required": gettext_lazy("Tick the queries that these rules are for.")}
    )

    def __init__(self, project: Project, data: Any = None) -> None:
        super().__init__(project, data)
        _offer(self, "queries", project.queries.all())
        self.fields["assigned"].help_text = gettext("Those ticked replace the present editors.")
        for name, field in self.fields.items():
            field.required = name == "queries"

    def visible_fields(self) -> list[forms.BoundField]:
        """The queries are ticked in the table."""
        return [field for field in super().visible_fields() if field.name != "queries"]

    def clean(self) -> None:
        if {"assigned", "everyone"} <= set(self.changed_data):
            raise forms.ValidationError(gettext("Tick some editors or “Open to every editor”, not both."))
        if self.changed_data == ["queries"]:
            raise forms.ValidationError(gettext("Fill in the rules that you want to change."))

    def changed_rules(self) -> dict[str, Any]:
        rules = super().changed_rules()
        del rules["queries"]
        if rules.pop("everyone", False):
            rules["assigned"] = []
        return rules


class RulesForm(TeamForm):
    test_percent = set_aside_field()
    order = forms.ChoiceField(label=gettext_lazy("Order"), choices=Query.Order.choices)
    seed = forms.IntegerField(
        label=gettext_lazy("Seed"),
        min_value=0,
        max_value=2**31 - 1,
        help_text=gettext_lazy("Fixes the random order, and which posts get a second opinion."),
    )
    criteria = forms.CharField(
        label=gettext_lazy("Added criteria"),
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 3}),
        help_text=gettext_lazy("Editors see this beside every post, with the grades."),
    )

    def __init__(self, query: Query, data: Any = None) -> None:
        initial = {name: getattr(query, name) for name in self.base_fields}
        assigned = list(editors_of(query.project).filter(assigned_queries=query).values_list("pk", flat=True))
        super().__init__(query.project, data, initial=initial | {"assigned": assigned}, auto_id="rules-%s")
        # A sample stays in the random order of the seed that drew it.
        for name in ("order", "seed") if query.project.labels_news else ("test_percent",):
            del self.fields[name]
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


class KnownGradeForm(DecisionForm):
    explanation = forms.CharField(
        label=gettext_lazy("Explanation"),
        required=False,
        max_length=LONGEST_NOTE,
        widget=forms.Textarea({"rows": 3}),
        help_text=gettext_lazy(
            "Why this is the right grade. An editor who practises on the post reads it after answering."
        ),
    )

    def __init__(self, candidate: Candidate, known: KnownGrade | None, data: Any = None) -> None:
        decision = candidate.answers.filter(decides=True, stands=True).first()
        initial = {
            "candidate": candidate.pk,
            "added_at": candidate.added_at.isoformat(),
            "replaces": decision and decision.pk,
            "answer": candidate.grade,
            "explanation": known and known.explanation,
        }
        super().__init__(data, initial=initial)
        for name in ("candidate", "added_at", "replaces"):
            self.fields[name].widget = forms.HiddenInput()
        choices = [(level.grade, f"{level.grade} {level.name}") for level in scale_of(candidate.query)]
        self.fields["answer"] = forms.ChoiceField(
            label=gettext("The right grade"), choices=choices, widget=forms.RadioSelect
        )


class ReopenForm(forms.Form):
    days = forms.IntegerField(
        label=gettext_lazy("Older than, in days"),
        min_value=0,
        max_value=36_500,
        required=False,
        help_text=gettext_lazy("Leave it empty for grades of any age."),
    )
    queries = forms.ModelMultipleChoiceField(
        Query.objects.none(),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=gettext_lazy("With none ticked, all are meant."),
    )

    def __init__(self, project: Project, data: Any, ticked: list[Query]) -> None:
        super().__init__(data, initial={"queries": ticked})
        self.every_query = project.queries.order_by("-pk")
        _offer(self, "queries", self.every_query)
        self.fields["queries"].label = gettext("Samples") if project.labels_news else gettext("Queries")

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["queries"]) and self.cleaned_data["days"] is None:
            raise forms.ValidationError(gettext("Give an age, or tick at least one in the list."))

    def chosen_queries(self) -> QuerySet[Query]:
        return self.cleaned_data["queries"] or self.every_query

    def before(self) -> datetime:
        return timezone.now() - timedelta(days=self.cleaned_data["days"] or 0)


def _offer(form: forms.Form, name: str, choices: QuerySet[Any]) -> None:
    cast("forms.ModelMultipleChoiceField[Any]", form.fields[name]).queryset = choices
