import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from judging.projects.models import Project
from judging.projects.naming import add_project_option, project_named
from judging.projects.selection import several_projects
from ranking.evaluation.exhibits import Report, as_lines, baselines, exhibits_of
from ranking.evaluation.rankers import evaluate_rankers
from ranking.evaluation.runs import read_named_runs
from ranking.relevance.evaluation import Experiment
from ranking.relevance.exports import run_lines
from ranking.relevance.folds import read_folds
from ranking.relevance.methods.rankers import METHODS
from ranking.relevance.tables import with_corrections
from twitrank.core import commands
from twitrank.core.errors import UserError
from twitrank.reports.downloads import exhibits_in, files_of

_FOR_RANKERS = {
    "outside": "RUN",
    **{name: f"--{name}" for name in ("method", "folds", "runs", "against", "ungraded")},
}


class Command(commands.Command):
    help = "Compare rankers and outside runs on a project's grades, or the news methods on its labels."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "outside", nargs="*", type=Path, metavar="RUN", help="Another system's TREC run, or a folder of them."
        )
        add_project_option(parser)
        parser.add_argument("--method", choices=METHODS, help="By default, that of the live ranker.")
        parser.add_argument(
            "--folds", type=Path, metavar="FILE", help="A table of query_id, fold and optionally split."
        )
        parser.add_argument(
            "--against", metavar="NAME", help="Test the others against this run, or newest, bm25 or published."
        )
        parser.add_argument(
            "--ungraded", choices=["skip", "zero"], help="Skip posts without a grade (the default), or count them as 0."
        )
        parser.add_argument("--runs", type=Path, metavar="FOLDER", help="Save each out-of-fold order as a TREC run.")
        parser.add_argument(
            "--report", type=Path, metavar="FOLDER", help="Save the tables as CSV and LaTeX, and the charts as SVG."
        )
        parser.add_argument("--json", action="store_true", help="Every figure, also by rank and by query.")
        parser.add_argument("-o", "--output", metavar="FILE", help="Write here instead of to standard output.")

    def handle(self, *args: Any, project: str | None, **options: Any) -> None:
        chosen = project_named(project)
        if project is None and several_projects():
            self.progress.log(f"Evaluating the project “{chosen}”. Name another with --project.")
        for folder in filter(None, [options["runs"], options["report"]]):
            folder.mkdir(parents=True, exist_ok=True)
        with self.output(options["output"]) as out:
            report = self._of_labels(chosen, options) if chosen.labels_news else self._of_rankers(chosen, options)
            against = _baseline(report, options["against"])
            if options["report"]:
                self._save_report(report, against, options["report"])
            self.progress.close()
            lines = [json.dumps(report, ensure_ascii=False)] if options["json"] else as_lines(report, against)
            print(*lines, sep="\n", file=out)

    def _of_labels(self, project: Project, options: dict[str, Any]) -> Report:
        from ranking.evaluation.labels import evaluate_labels  # rankers do without the news methods

        if given := [spelling for name, spelling in _FOR_RANKERS.items() if options[name]]:
            raise UserError(f"The project “{project}” asks whether posts are news, and {given[0]} is for rankers.")
        return evaluate_labels(project, self.progress)

    def _of_rankers(self, project: Project, options: dict[str, Any]) -> Report:
        report, experiment = evaluate_rankers(
            project,
            self.progress,
            read_named_runs(map(Path, options["outside"])),
            method=options["method"],
            folds=options["folds"] and read_folds(options["folds"], project),
            skip_ungraded=options["ungraded"] != "zero",
        )
        if options["runs"] and not experiment.too_few:
            self._save_runs(experiment, options["runs"])
        return with_corrections(report)

    def _save_runs(self, experiment: Experiment, folder: Path) -> None:
        for system, runs in experiment.comparison.scores.items():
            name = experiment.method if system == "model" else system
            for number, scores in enumerate(runs, 1):
                with self.output(folder / (f"{name}-{number}.run" if len(runs) > 1 else f"{name}.run")) as out:
                    for example, its_scores in zip(experiment.examples, scores, strict=True):
                        out.writelines(run_lines(example, its_scores, f"twitrank-{name}", self.progress))

    def _save_report(self, report: Report, against: str, folder: Path) -> None:
        for name, make in files_of(exhibits_in(exhibits_of(report, against))).items():
            with self.output(folder / name) as out:
                out.write(make())


def _baseline(report: Report, name: str | None) -> str:
    """The key of the system with this name. A run's name comes before our own systems' keys."""
    if name is None or report["message"]:
        return "model"
    names = {key if key in ("model", "search") else label: key for key, label in baselines(report).items()}
    keys = {key: key for key in names.values()} | {report["method"]: "model"} | names
    if name not in keys:
        raise UserError(f"There is no ranker or run “{name}” to test against. There are: {', '.join(names)}.")
    return keys[name]
