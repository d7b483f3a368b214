from typing import Any

from django.core.management.base import CommandParser

from ranking.registry.hooks import TRAINERS
from ranking.registry.kinds import KINDS, NEWS, RANKER
from twitrank.core import commands


class Command(commands.Command):
    help = "Train the ranker or the news models, and make the result live."

    def add_arguments(self, parser: CommandParser) -> None:
        models = parser.add_subparsers(dest="model", required=True)
        ranker = models.add_parser("ranker", help="Learn to rank search results from the editors' grades.")
        ranker.add_argument("--method", choices=RANKER.method_names, default="logistic")
        news = models.add_parser("news", help="Select experts, then train the detector and importance.")
        news.add_argument("--method", choices=NEWS.method_names, default="default")
        news.add_argument(
            "--expert", dest="experts", action="append", default=[], metavar="HANDLE", help="Count this account in."
        )

    def handle(self, *args: Any, model: str, **options: Any) -> None:
        choices = {name: options[name] for name in ("method", "experts") if name in options}
        self.stdout.write(TRAINERS[KINDS[model]].function(self.progress, **choices) or "")
