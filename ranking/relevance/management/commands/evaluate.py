import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from ranking.relevance.evaluation import Experiment
from ranking.relevance.exports import run_lines
from ranking.relevance.folds import read_folds, splits_of
from ranking.relevance.live_ranker import live_model
from ranking.relevance.methods.rankers import METHODS
from ranking.relevance.summary import summary_lines
from twitrank.core import commands


class Command(commands.Command):
    help = "Compare a ranker with newest first, BM25, the published ranker and the ideal order, by cross-validation."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--method", choices=METHODS, help="By default, that of the live ranker.")
        parser.add_argument(
            "--folds", type=Path, metavar="FILE", help="A table of query_id, fold and optionally split."
        )
        parser.add_argument("--runs", type=Path, metavar="FOLDER", help="Save each out-of-fold order as a TREC run.")
        parser.add_argument("--json", action="store_true", help="Every figure, also by rank and by query.")
        parser.add_argument("-o", "--output", metavar="FILE", help="Write here instead of to standard output.")

    def handle(self, *args: Any, method: str | None, folds: Path | None, runs: Path | None, **options: Any) -> None:
        dealt = read_folds(folds) if folds else None
        if runs:
            runs.mkdir(parents=True, exist_ok=True)
        with self.output(options["output"]) as out:
            experiment = Experiment(method or live_model().ranker.method, self.progress)
            if dealt and not experiment.too_few:
                experiment.splits = splits_of(dealt, experiment.examples)
                experiment.protocol = "Each query was ranked by a model trained on the other folds of the given split."
            figures = experiment.figures()
            if runs and not experiment.too_few:
                self._save_runs(experiment, runs)
            self.progress.close()
            print(
                json.dumps(figures, ensure_ascii=False) if options["json"] else "\n".join(summary_lines(figures)),
                file=out,
            )

    def _save_runs(self, experiment: Experiment, folder: Path) -> None:
        for system, runs in experiment.comparison.scores.items():
            name = experiment.method if system == "model" else system
            for number, scores in enumerate(runs, 1):
                with self.output(folder / (f"{name}-{number}.run" if len(runs) > 1 else f"{name}.run")) as out:
                    for example, its_scores in zip(experiment.examples, scores, strict=True):
                        out.writelines(run_lines(example, its_scores, f"twitrank-{name}", self.progress))
