from typing import Any

from django.core.management.base import CommandParser

from twitrank import commands
from twitrank.posts.expiry import expire


class Command(commands.Command):
    help = "Remove, for good, old posts that no editor has graded or marked."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--days", type=int, required=True, help="Remove posts written more than so many days ago.")

    def handle(self, *args: Any, days: int, **options: Any) -> None:
        self.stdout.write(expire(self.progress, days))
