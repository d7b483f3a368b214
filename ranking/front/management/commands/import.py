from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from twitrank.commands import Command as BaseCommand
from twitrank.posts.importing import import_posts


class Command(BaseCommand):
    help = "Read posts files, folders of them, a collection folder, or headlines."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")

    def handle(self, *args: Any, **options: Any) -> None:
        for path in options["paths"]:
            import_posts(path, self.progress)
