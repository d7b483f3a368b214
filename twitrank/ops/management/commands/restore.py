from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from twitrank.core import commands
from twitrank.ops.backup.restore import restore_backup


class Command(commands.Command):
    help = "Replace the site's data with a backup from either database. What it held is saved first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        self.progress.log(f"Restored {restore_backup(file, self.progress):,} rows from {file}.")
