import secrets

from django.conf import settings
from django.db import models
from django.utils import timezone

from judging.projects.models import Project
from judging.queries.models import Candidate, Query
from twitrank.core.instances import instances
from twitrank.core.translation import gettext, gettext_lazy


def new_pseudonym() -> str:
    return f"editor-{secrets.token_hex(4)}"


class Editor(models.Model):
    """Whoever gave an answer: a person's sign-in name, or a name in an imported file. It outlives any account."""

    name = models.CharField(max_length=150)
    model_labelled = models.BooleanField(default=False)
    # Random, so that nobody can work the name out from it, and kept, so that two publications agree.
    pseudonym = models.CharField(max_length=20, default=new_pseudonym)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "model_labelled"], name="editor_once")]

    def __str__(self) -> str:
        return gettext("{name} (model-labelled)", name=self.name) if self.model_labelled else self.name

    @classmethod
    def named(cls, name: str, model_labelled: bool = False) -> "Editor":
        known = instances(cls, "name = %s AND model_labelled = %s", [name, model_labelled])
        return known[0] if known else cls.objects.get_or_create(name=name, model_labelled=model_labelled)[0]


class Answer(models.Model):
    """What an editor said about a candidate. A change or an undo is a new row, which takes over `stands`."""

    class Kind(models.TextChoices):
        GRADE = "grade", gettext_lazy("Graded")
        CANT_TELL = "cant_tell", gettext_lazy("Can’t tell")
        SKIP = "skip", gettext_lazy("Skipped")
        CLEAR = "clear", gettext_lazy("No answer")

    candidate = models.ForeignKey(Candidate, models.CASCADE, related_name="answers")
    editor = models.ForeignKey(Editor, models.PROTECT, related_name="answers")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.GRADE)
    grade = models.PositiveSmallIntegerField(null=True, blank=True)
    note = models.TextField(blank=True)
    # An admin's decision in review, which a "clear" withdraws. It stands beside that admin's own grade as an editor.
    decides = models.BooleanField(default=False)
    stands = models.BooleanField(default=True)
    at = models.DateTimeField(null=True, blank=True)  # unknown in many imported files
    seconds = models.FloatField(null=True, blank=True)
    # Chosen by the page, so that an answer sent twice is saved once. Only imported answers have none.
    token = models.CharField(max_length=64, null=True, blank=True)
    undoes = models.CharField(max_length=64, blank=True, default="", db_default="")  # the undone answer's token
    source = models.ForeignKey("posts.Import", models.PROTECT, null=True, blank=True, related_name="answers")
    # Only on a "clear" that an admin's reopening put in the place of a stale answer, whose key is `reopens`.
    reopening = models.ForeignKey(
        "Reopening", models.PROTECT, null=True, blank=True, related_name="answers", db_index=False
    )
    reopens = models.BigIntegerField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["candidate", "editor", "decides"], condition=models.Q(stands=True), name="one_answer_stands"
            ),
            models.UniqueConstraint(fields=["token"], condition=models.Q(token__isnull=False), name="answer_once"),
            models.CheckConstraint(
                condition=models.Q(kind="grade", grade__isnull=False, grade__lte=3)
                | (~models.Q(kind="grade") & models.Q(grade__isnull=True)),
                name="grade_on_the_scale",
            ),
        ]
        indexes = [models.Index(fields=["candidate"], condition=models.Q(decides=True), name="decisions")]

    def __str__(self) -> str:
        return str(self.get_kind_display() if self.grade is None else self.grade)

    @property
    def choice(self) -> str:
        """As a drop-down spells it: a grade, "cant_tell", "skip" or nothing."""
        return {"grade": str(self.grade), "clear": ""}.get(self.kind, self.kind)


class Claim(models.Model):
    """A candidate that was dealt to an editor. It takes up one of the grades that are needed, until it expires."""

    candidate = models.ForeignKey(Candidate, models.CASCADE, related_name="claims", db_index=False)
    editor = models.ForeignKey(Editor, models.CASCADE, related_name="claims")
    # The open page that holds it. A page gives back only its own claims.
    page = models.CharField(max_length=64)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["candidate", "editor"], name="claim_once")]

    def __str__(self) -> str:
        return f"Candidate {self.candidate_id} held by editor {self.editor_id}"


class KnownGrade(models.Model):
    """Marks a candidate whose decision is the right answer, for checks and for practice."""

    candidate = models.OneToOneField(Candidate, models.CASCADE, primary_key=True, related_name="known")
    # The candidate's own. Dealing then reads a query's few known posts, and not all its candidates.
    query = models.ForeignKey(Query, models.CASCADE, related_name="+")
    explanation = models.TextField(blank=True)  # shown in practice, with the answer
    set_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Known grade of candidate {self.candidate_id}"


class PracticeAnswer(models.Model):
    """An editor's one try at a post of known grade. It counts towards no grade and no agreement."""

    known = models.ForeignKey(KnownGrade, models.CASCADE, related_name="practice_answers", db_index=False)
    editor = models.ForeignKey(Editor, models.CASCADE, related_name="practice_answers")
    grade = models.PositiveSmallIntegerField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["known", "editor"], name="one_try_in_practice")]

    def __str__(self) -> str:
        return f"{self.grade} for candidate {self.known_id} by editor {self.editor_id}"


class Reopening(models.Model):
    """An admin sent back to the editors whatever was answered on some queries before a time."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="reopenings")
    queries = models.ManyToManyField(Query, related_name="+")
    before = models.DateTimeField()
    grades = models.PositiveIntegerField(default=0)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Reopening {self.pk}"
