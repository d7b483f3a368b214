import json
import zlib

from django.db import models
from django.urls import reverse
from django.utils import timezone

from judging.projects.models import Project
from twitrank.core.translation import gettext

RankedIds = dict[str, list[str]]  # by query id, the ids of the posts, best first


class Run(models.Model):
    """Another system's results, which every evaluation of the project on its page compares."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    name = models.CharField(max_length=100)
    packed = models.BinaryField()
    queries = models.PositiveIntegerField()
    added_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_run_a_name")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def of(cls, project: Project, name: str, ranked: RankedIds) -> "Run":
        return cls(project=project, name=name, packed=zlib.compress(json.dumps(ranked).encode()), queries=len(ranked))

    def ranked_ids(self) -> RankedIds:
        return json.loads(zlib.decompress(self.packed))


class Evaluation(models.Model):
    """A report as it was made. Later grades do not change it, so that an article can rest on it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    report = models.JSONField()

    def __str__(self) -> str:
        return gettext("Evaluation {number}", number=self.pk)

    def get_absolute_url(self) -> str:
        return reverse("evaluation:page", query={"project": self.project_id, "result": self.pk})
