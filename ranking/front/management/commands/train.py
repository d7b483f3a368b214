from typing import Any

from django.core.management.base import CommandParser

from ranking.registry.hooks import TRAINERS
from ranking.registry.kinds import KINDS, NEWS, RANKER
from twitrank.core import commands

_METHOD_HELP = "Naming another method than the live model's makes the result live."


class Command(commands.Command):
    help = "Train the ranker or the news models, and make the result live unless it is worse."

    def add_arguments(self, parser: CommandParser) -> None:
        models = parser.add_subparsers(dest="model", required=True)
        ranker = models.add_parser("ranker", help="Learn to rank search results from the editors' grades.")
        ranker.add_argument("--method", choices=RANKER.method_names, help=_METHOD_HELP)
        news = models.add_parser("news", help="Select experts, then train the detector and importance.")
        news.add_argument("--method", choices=NEWS.method_names, help=_METHOD_HELP)
        news.add_argument(
            "--expert", dest="experts", action="append", default=[], metavar="HANDLE", help="Count this account in."
        )
        for model in (ranker, news):
            model.add_argument("--force", action="store_true", help="Make it live even if it is worse.")

    def handle(self, *args: Any, model: str, **options: Any) -> None:
        choices = {name: options[name] for name in ("method", "experts", "force") if name in options}
        self.stdout.write(TRAINERS[KINDS[model]].function(self.progress, **choices) or "")
