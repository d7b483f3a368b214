from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from twitrank.core import commands
from twitrank.core.errors import UserError
from twitrank.core.failures import DamagedDatabase
from twitrank.ops.backup.snapshot import save_backup
from twitrank.ops.integrity import find_blanked_value


class Command(commands.Command):
    help = "Save everything but keys and secrets to one file, while the site runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if file.is_dir():
            raise UserError(f"{file} is a folder. Name a file, such as {file / 'site.zip'}.")
        # Other damage either fails the backup or, in an index, does it no harm.
        if damage := find_blanked_value():
            raise DamagedDatabase(damage)
        self.progress.log(f"Saved {save_backup(file, self.progress):,} rows to {file}.")
