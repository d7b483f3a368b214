from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from ranking.relevance.dataset import each_example, graded_queries
from ranking.relevance.methods.rankers import LogisticRanker
from ranking.relevance.methods.validation import count_grades, why_too_few
from ranking.relevance.starters import write_starter
from twitrank.core import commands
from twitrank.core.errors import UserError


class Command(commands.Command):
    help = "Learn starter coefficients from this site's grades alone, and write them to a folder."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, help="Another site uses it by setting TWITRANK_STARTER to it.")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        examples = [example for example in each_example(graded_queries(), self.progress) if example.has_varied_grades]
        if cause := why_too_few(examples):
            raise UserError(cause)
        ranker = LogisticRanker.fit(examples, LogisticRanker.untrained())
        write_starter(folder, ranker, (example.query for example in examples))
        self.stdout.write(f"Wrote coefficients from {count_grades(examples):,} grades in {len(examples):,} queries.")
