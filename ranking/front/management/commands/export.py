from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from django.core.management.base import CommandParser

from judging.desk.final_grades import candidates_of
from judging.exchange import exports
from judging.exchange.collection import write_collection
from judging.exchange.labels import only_news_project, write_labels
from judging.projects.models import Project
from judging.projects.naming import add_project_option, project_named
from judging.projects.selection import several_projects
from twitrank.core import commands
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.posts.csv_export import write_posts
from twitrank.posts.models import Post


class ExportFormat(NamedTuple):
    write: Callable[..., None]
    summary: str


def _write_posts(out: TextIO, progress: Progress, *, project: Project | None, plain: bool) -> None:
    """Posts belong to the whole site, so only a project that is named narrows them."""
    posts = Post.objects.filter(pk__in=candidates_of(exports.queries_of(project)).values("post")) if project else None
    write_posts(out, progress, posts, plain)


# These two load the rankers, which the other formats do without.
def _write_svmlight(out: TextIO, progress: Progress, *, project: Project, all_signals: bool) -> None:
    from ranking.relevance.exports import write_svmlight

    write_svmlight(out, progress, project=project, all_signals=all_signals)


def _write_run(out: TextIO, progress: Progress, *, project: Project) -> None:
    from ranking.relevance.exports import write_run

    write_run(out, progress, project=project)


EXPORTS = {
    "posts": ExportFormat(_write_posts, "Every post, as CSV in the product's own columns."),
    "judgments": ExportFormat(exports.write_judgments, "Every grade and ungraded candidate, as CSV."),
    "qrels": ExportFormat(exports.write_qrels, "The final grades, for trec_eval."),
    "queries": ExportFormat(exports.write_queries, "The queries, as CSV."),
    "topics": ExportFormat(exports.write_topics, "The queries, as TREC topics."),
    "quepid": ExportFormat(exports.write_quepid, "The final grades, as Quepid's query,docid,rating."),
    "labels": ExportFormat(write_labels, "A project's labels of news and importance, as CSV."),
    "svmlight": ExportFormat(_write_svmlight, "Grades and signals, for sofia-ml and RankLib."),
    "run": ExportFormat(_write_run, "Every query's candidates by the live ranker, as a TREC run."),
}
_OPTIONS = ("publish", "plain", "all_signals", "whole")
_OF_RELEVANCE = ("svmlight", "run")


class Command(commands.Command):
    help = "Write posts, judgments, TREC files or training lines."

    def add_arguments(self, parser: CommandParser) -> None:
        kinds = parser.add_subparsers(dest="kind", required=True)
        parsers = {name: kinds.add_parser(name, help=export.summary) for name, export in EXPORTS.items()}
        for each in parsers.values():
            each.add_argument("-o", "--output", metavar="FILE", help="Write here instead of to standard output.")
        parsers["posts"].add_argument("--plain", action="store_true", help="For programs: no guards for spreadsheets.")
        parsers["svmlight"].add_argument("--all-signals", action="store_true", help="Not only the published nine.")
        parsers["labels"].add_argument("--whole", action="store_true", help="With platforms and the test split.")
        collection = kinds.add_parser("collection", help="A folder of posts, queries and judgments, for `import`.")
        collection.add_argument("-o", "--output", metavar="FOLDER", required=True)
        for each in (parsers["judgments"], collection):
            each.add_argument("--publish", action="store_true", help="Post ids and pseudonymous editors only.")
        add_project_option(parsers.pop("posts"), "Only the posts that this project grades.")
        for each in (*parsers.values(), collection):
            add_project_option(each)

    def handle(self, *args: Any, kind: str, output: str | None, project: str | None, **options: Any) -> None:
        choices = {name: options[name] for name in _OPTIONS if name in options}
        choices["project"] = None if kind == "posts" and project is None else self._project(project, kind)
        if kind == "collection":
            write_collection(Path(str(output)), self.progress, **choices)
            return
        with self.output(output) as out:
            EXPORTS[kind].write(out, self.progress, **choices)

    def _project(self, name: str | None, kind: str) -> Project:
        project = (only_news_project() if kind == "labels" and name is None else None) or project_named(name)
        if project.labels_news and kind in _OF_RELEVANCE:
            raise UserError(f"The project “{project}” asks whether posts are news, so it has no {kind} to export.")
        if name is None and several_projects():
            self.progress.log(f"Exporting the project “{project}”. Name another with --project.")
        return project
