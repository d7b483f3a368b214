from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from ranking.front.shipped_weights import rebuild_news, rebuild_ranker, require_data
from twitrank.core import commands


class Command(commands.Command):
    help = "Learn every weight that ships with TwitRank again, and write it over the one in the source."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("data", type=Path, help="the folder that holds news/, events/ and relevance/")
        parser.add_argument("--only", choices=["news", "ranker"], help="leave the other's weights as they are")

    def handle(self, *args: Any, data: Path, only: str | None, **options: Any) -> None:
        require_data(data, news=only != "ranker", ranker=only != "news")
        if only != "ranker":
            rebuild_news(data, self.progress)
        if only != "news":
            rebuild_ranker(data, self.progress)
