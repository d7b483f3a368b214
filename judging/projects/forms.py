from typing import Any

from django import forms
from django.db import transaction

from judging.projects.lifecycle import free_name
from judging.projects.membership import set_members, site_editors
from judging.projects.models import LONGEST_NAME, MOST_OPINIONS, Order, Project
from judging.projects.selection import several_projects
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.people.models import Role

_MEMBERSHIP = ("members", "open_to_all")


class RuleFields(forms.Form):
    opinions = forms.IntegerField(label=gettext_lazy("Editors for each post"), min_value=1, max_value=MOST_OPINIONS)
    second_opinion_percent = forms.IntegerField(
        label=gettext_lazy("Second opinions, %"),
        min_value=0,
        max_value=100,
        help_text=gettext_lazy("With one editor a post, this share of the posts goes to a second."),
    )


class _ProjectFields(forms.Form):
    project: Project | None = None

    name = forms.CharField(label=gettext_lazy("Name"), max_length=LONGEST_NAME)
    members = forms.ModelMultipleChoiceField(
        site_editors().filter(role=Role.EDITOR),
        label=gettext_lazy("Members"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=gettext_lazy("Other editors see nothing of this project. Admins work in every project."),
    )
    trains_ranker = forms.BooleanField(label=gettext_lazy("Its grades train the site’s ranker"), required=False)

    def clean_name(self) -> str:
        try:
            return free_name(self.cleaned_data["name"], self.project)
        except UserError as error:
            raise forms.ValidationError(str(error)) from None


class NewProjectForm(_ProjectFields):
    asks = forms.ChoiceField(
        label=gettext_lazy("Editors are asked"),
        choices=Project.Asks.choices,
        initial=Project.Asks.RELEVANCE,
        widget=forms.RadioSelect,
    )
    close_first = forms.BooleanField(
        required=False,
        initial=True,
        help_text=gettext_lazy("Otherwise everybody whom you invite from now on works there too."),
    )
    field_order = ("name", "asks", "trains_ranker", "members")

    def __init__(self, data: Any = None) -> None:
        super().__init__(data)
        first = Project.first()
        self.fields["close_first"].label = gettext(
            "Keep “{first}”, which has the site’s work so far, to its present editors", first=first
        )
        if several_projects() or not first.open_to_all:
            del self.fields["close_first"]

    def clean(self) -> None:
        if self.cleaned_data.get("asks") == Project.Asks.NEWS and self.cleaned_data["trains_ranker"]:
            self.add_error("trains_ranker", gettext("Only grades of relevance can train the ranker."))


class SettingsForm(_ProjectFields, RuleFields):
    project: Project

    open_to_all = forms.BooleanField(
        label=gettext_lazy("Every editor is a member, also those who join later"), required=False
    )
    guidelines = forms.CharField(
        label=gettext_lazy("Guidelines"),
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 6}),
        help_text=gettext_lazy("Editors have these beside every post."),
    )
    hides_authors = forms.BooleanField(
        label=gettext_lazy("Hide authors and counts from editors"),
        required=False,
        help_text=gettext_lazy(
            "The models learn from these, so grades that were given without them are a fairer test."
        ),
    )
    order = forms.ChoiceField(label=gettext_lazy("Order"), choices=Order.choices)
    known_percent = forms.IntegerField(
        label=gettext_lazy("Posts of known grade, %"),
        min_value=0,
        max_value=50,
        help_text=gettext_lazy(
            "About this share of what an editor is dealt, while the query has any that they have not seen."
        ),
    )
    practice_posts = forms.IntegerField(
        label=gettext_lazy("Posts to practise on"),
        min_value=0,
        max_value=50,
        help_text=gettext_lazy("A new editor first grades so many posts of known grade, and is told each answer."),
    )

    def __init__(self, project: Project, data: Any = None) -> None:
        initial = {name: getattr(project, name) for name in self.base_fields}
        initial["members"] = list(site_editors().filter(role=Role.EDITOR, projects=project))
        super().__init__(data, initial=initial)
        self.project = project
        for level in project.scale:
            self.fields[f"name_{level.grade}"] = forms.CharField(
                label=gettext("Grade {grade}", grade=level.grade), max_length=30, required=False, initial=level.name
            )
            self.fields[f"meaning_{level.grade}"] = forms.CharField(
                label=gettext("Meaning of grade {grade}", grade=level.grade),
                max_length=300,
                required=False,
                initial=level.meaning,
            )
        unused = ["trains_ranker", "order"] if project.labels_news else []
        # A page that was made while the site had one project sends none of these.
        if not several_projects() or (self.is_bound and "name" not in self.data):
            unused += ["name", "trains_ranker", *_MEMBERSHIP]
        for name in set(unused):
            del self.fields[name]
        # The page sends back what it showed, so that an old one does not undo a colleague's change to another setting.
        for field in self.fields.values():
            field.show_hidden_initial = True

    def wording_fields(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"name_{level.grade}"], self[f"meaning_{level.grade}"]) for level in self.project.scale]

    @transaction.atomic
    def save(self) -> None:
        project, changes = self.project, {name: self.cleaned_data[name] for name in self.changed_data}
        if changes.keys() & _MEMBERSHIP:
            members = changes.pop("members", list(project.members.all()))
            set_members(project, members, open_to_all=changes.pop("open_to_all", project.open_to_all))
        changes["wording"] = [
            [changes.pop(f"{part}_{level.grade}", getattr(level, part)) for part in ("name", "meaning")]
            for level in project.scale
        ]
        vars(project).update(changes)
        project.save(update_fields=list(changes))
