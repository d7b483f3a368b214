"""Which project a file of judgments or labels goes into."""

from django.db import transaction

from judging.exchange.labels import only_news_project
from judging.exchange.options import Options
from judging.projects.lifecycle import add_project, turn_to_news
from judging.projects.models import Project
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext, gettext_lazy

LABELS_PROJECT = gettext_lazy("News labels")


def project_for_judgments(options: Options) -> Project:
    project = Project.first() if options.project is None else Project.objects.filter(pk=options.project).first()
    if project is None:
        raise UserError(gettext("The project has been deleted since the file was sent."))
    project.refuse_if_archived()
    return project


def project_for_labels(options: Options) -> Project:
    """It may be unsaved, or not label news yet. `settle` sees to that, once the file is known to fit."""
    if options.project is None:
        if not Project.objects.filter(asks=Project.Asks.NEWS).exists():
            return Project(name=LABELS_PROJECT, asks=Project.Asks.NEWS)
        if (project := only_news_project()) is None:
            raise UserError(
                gettext("Several projects label news. Name the one that these labels are for, with --project.")
            )
        project.refuse_if_archived()
        return project
    project = project_for_judgments(options)
    if not project.labels_news:
        if project.trains_ranker or project == Project.first() or project.queries(manager="everything").exists():
            raise UserError(
                gettext(
                    "These are labels of news, and “{project}” grades relevance. Import them into a project that"
                    " labels news: `twitrank project add NAME --asks news` starts one.",
                    project=project,
                )
            )
        turn_to_news(project)
    return project


@transaction.atomic
def settle(project: Project) -> Project:
    """Store what `project_for_labels` has decided."""
    if project.pk is None:
        return add_project(project.name, project.asks)
    Project.objects.filter(pk=project.pk).exclude(asks=project.asks).update(asks=project.asks)
    return project
