"""The job behind the page: evaluate a project, and keep the report and any new runs."""

from django.db import transaction

from judging.projects.models import Project
from ranking.evaluation.labels import evaluate_labels
from ranking.evaluation.models import Evaluation, RankedIds, Run
from ranking.evaluation.rankers import evaluate_rankers
from ranking.evaluation.runs import read_named_runs
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.jobs.uploads import discard_upload, unpacked_upload


def evaluate_and_keep(progress: Progress, key: int, method: str | None, ungraded: str, upload: int | None) -> str:
    """An uploaded run takes the place of one with its name. None is kept unless all of them can be measured."""
    project = _project(key)
    added = _uploaded_runs(upload, progress) if upload else {}
    if project.labels_news:
        report = evaluate_labels(project, progress)
    else:
        runs = {run.name: run.ranked_ids() for run in Run.objects.filter(project=project).order_by("pk")} | added
        report, _ = evaluate_rankers(project, progress, runs, method=method, skip_ungraded=ungraded != "zero")
    packed = [Run.of(project, name, ranked) for name, ranked in added.items()]
    with transaction.atomic():
        progress.forbid_cancel()
        Run.objects.filter(project=project, name__in=added).delete()
        Run.objects.bulk_create(packed)
        evaluation = Evaluation.objects.create(project=_project(key), report=report)
    if upload:
        discard_upload(upload)
    return report["message"] or gettext("{evaluation} is ready. It is under Models, Evaluation.", evaluation=evaluation)


def _project(key: int) -> Project:
    if project := Project.objects.filter(pk=key).first():
        return project
    raise UserError(gettext("The project has been deleted."))


def _uploaded_runs(upload: int, progress: Progress) -> dict[str, RankedIds]:
    progress.report(0, None, gettext("Reading the runs"))
    with unpacked_upload(upload) as path:
        return read_named_runs([path])
