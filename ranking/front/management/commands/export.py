from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from django.core.management.base import CommandParser

from judging.exchange import exports
from judging.exchange.collection import write_collection
from twitrank.core import commands
from twitrank.core.progress import Progress
from twitrank.posts.csv_export import write_posts


class ExportFormat(NamedTuple):
    write: Callable[..., None]
    summary: str


# These two load the rankers, which the other formats do without.
def _write_svmlight(out: TextIO, progress: Progress, *, all_signals: bool) -> None:
    from ranking.relevance.exports import write_svmlight

    write_svmlight(out, progress, all_signals=all_signals)


def _write_run(out: TextIO, progress: Progress) -> None:
    from ranking.relevance.exports import write_run

    write_run(out, progress)


EXPORTS = {
    "posts": ExportFormat(write_posts, "Every post, as CSV in the product's own columns."),
    "judgments": ExportFormat(exports.write_judgments, "Every grade and ungraded candidate, as CSV."),
    "qrels": ExportFormat(exports.write_qrels, "The final grades, for trec_eval."),
    "queries": ExportFormat(exports.write_queries, "The queries, as CSV."),
    "topics": ExportFormat(exports.write_topics, "The queries, as TREC topics."),
    "quepid": ExportFormat(exports.write_quepid, "The final grades, as Quepid's query,docid,rating."),
    "svmlight": ExportFormat(_write_svmlight, "Grades and signals, for sofia-ml and RankLib."),
    "run": ExportFormat(_write_run, "Every query's candidates by the live ranker, as a TREC run."),
}
_OPTIONS = ("publish", "plain", "all_signals")


class Command(commands.Command):
    help = "Write posts, judgments, TREC files or training lines."

    def add_arguments(self, parser: CommandParser) -> None:
        kinds = parser.add_subparsers(dest="kind", required=True)
        parsers = {name: kinds.add_parser(name, help=export.summary) for name, export in EXPORTS.items()}
        for each in parsers.values():
            each.add_argument("-o", "--output", metavar="FILE", help="Write here instead of to standard output.")
        parsers["posts"].add_argument("--plain", action="store_true", help="For programs: no guards for spreadsheets.")
        parsers["svmlight"].add_argument("--all-signals", action="store_true", help="Not only the published nine.")
        collection = kinds.add_parser("collection", help="A folder of posts, queries and judgments, for `import`.")
        collection.add_argument("-o", "--output", metavar="FOLDER", required=True)
        for each in (parsers["judgments"], collection):
            each.add_argument("--publish", action="store_true", help="Post ids and pseudonymous editors only.")

    def handle(self, *args: Any, kind: str, output: str | None, **options: Any) -> None:
        choices = {name: options[name] for name in _OPTIONS if name in options}
        if kind == "collection":
            write_collection(Path(str(output)), self.progress, **choices)
            return
        with self.output(output) as out:
            EXPORTS[kind].write(out, self.progress, **choices)
