from typing import Any

from django.core.management.base import CommandParser

from twitrank.core import commands
from twitrank.ops.expiry import expire, preview_expiry


class Command(commands.Command):
    help = "Remove, for good, old posts that no editor has graded or marked."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--days", type=int, required=True, help="Remove posts written more than so many days ago.")
        parser.add_argument("--dry-run", action="store_true", help="Only count them.")

    def handle(self, *args: Any, days: int, dry_run: bool, **options: Any) -> None:
        if dry_run:
            self.stdout.write(preview_expiry(days))
        else:
            self.progress.log(preview_expiry(days))
            self.stdout.write(expire(self.progress, days))
