from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from ranking.news.pipeline.file_scores import Scored, score_file
from twitrank.core import commands
from twitrank.files.spreadsheet import safe_cell, write_csv


class Command(commands.Command):
    help = f"Print {', '.join(Scored._fields)} for every post in a file, in time order. Nothing is stored."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="posts, in any format that `import` reads")
        parser.add_argument("--output", "-o", help="write to this file, not to standard output")

    def handle(self, *args: Any, file: Path, output: str | None, **options: Any) -> None:
        rows = score_file(file, self.progress)
        with self.output(output) as out:
            # Programs match on the ids, so they get no tab; one that a spreadsheet would run still gets its apostrophe.
            write_csv(out, Scored._fields, ([safe_cell(cell).rstrip("\t") for cell in row] for row in rows), plain=True)
