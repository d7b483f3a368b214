from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from twitrank import commands
from twitrank.backup.saving import save_backup
from twitrank.errors import UserError
from twitrank.failures import DamagedDatabase
from twitrank.integrity import find_blanked_value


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
