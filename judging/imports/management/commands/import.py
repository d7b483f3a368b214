from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from judging.exchange.lifecycle import can_be_undone
from judging.exchange.options import DEFAULT_DEPTH, Options
from judging.imports.dispatch import Choices, new_import, run_import, undo
from judging.imports.states import state_of
from judging.projects.naming import add_project_option, project_named
from twitrank.core import commands
from twitrank.core.errors import UserError
from twitrank.posts.formats import ReadOptions
from twitrank.posts.formats.column_names import OWN_COLUMNS
from twitrank.posts.formats.field_values import parse_platform
from twitrank.posts.models import Import


def _column(choice: str) -> tuple[str, str]:
    field, equals, name = choice.partition("=")
    if not equals or field not in OWN_COLUMNS:
        raise ArgumentTypeError(f"write FIELD=NAME, where FIELD is one of {', '.join(OWN_COLUMNS)}")
    return field, name


class Command(commands.Command):
    help = "Read posts files, folders of them, a collection folder, judgments or headlines."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="Its format is recognised.")
        parser.add_argument(
            "--headlines", action="append", default=[], type=Path, metavar="FILE", help="The outside news corpus."
        )
        parser.add_argument("--list", action="store_true", help="Show the imports so far, with their numbers.")
        parser.add_argument("--undo", type=int, metavar="NUMBER", help="Take an import back.")

        tables = parser.add_argument_group("for tables in no known format")
        tables.add_argument(
            "--column", action="append", default=[], type=_column, metavar="FIELD=NAME", help="Such as text=Inhalt."
        )
        tables.add_argument("--platform", default="", type=parse_platform, help="For rows that name none.")
        tables.add_argument("--time-zone", default="", metavar="ZONE", help="For times that name none.")
        tables.add_argument("--date-order", choices=["day-first", "month-first"], help="For dates like 01/02/2024.")

        grades = parser.add_argument_group("for judgments")
        add_project_option(grades)
        grades.add_argument("--scale", default="", help="Maps other grades to 0-3: --scale=-2=0,0=0,1=2,2=3.")
        grades.add_argument("--editor", default="", metavar="NAME", help="For rows that name none.")
        grades.add_argument("--team", default="", metavar="NAME", help="The file's editors are this other team's.")
        grades.add_argument(
            "--our-editors", action="store_true", help="They are ours, and may replace the grades that they gave here."
        )
        grades.add_argument("--model-labelled", action="store_true", help="A model gave these grades.")
        grades.add_argument("--depth", type=int, default=DEFAULT_DEPTH, help="How much of a TREC run is pooled.")
        grades.add_argument(
            "--test-percent", type=int, metavar="N", help="Of labels of news, the share never to train on: 100."
        )

    def handle(self, *args: Any, paths: list[Path], headlines: list[Path], **options: Any) -> None:
        if not (paths or headlines or options["list"] or options["undo"] is not None):
            raise UserError("Name a file or folder to import.")
        if missing := [path for path in (*paths, *headlines) if not path.exists()]:
            raise UserError(f"There is no file or folder {missing[0]}.")
        choices = _choices(options)
        if options["undo"] is not None:
            self.stdout.write(undo(self.progress, options["undo"]))
        wanted = [(path, choices) for path in paths] + [(path, Choices(headlines=True)) for path in headlines]
        # One bad file does not keep the others out.
        if failures := [failure for path, chosen in wanted if (failure := self.import_path(path, chosen))]:
            raise UserError(" | ".join(failures))
        if options["list"]:
            for source in Import.objects.select_related("job").order_by("pk"):
                outcome = f"{source.failure} {source.summary}".strip()
                cells = (source.pk, f"{source.created_at:%Y-%m-%d %H:%M}", source, outcome, state_of(source).label)
                self.stdout.write("\t".join(map(str, cells)))

    def import_path(self, path: Path, choices: Choices) -> str:
        """Returns the cause if it fails."""
        source = new_import(path)
        try:
            run_import(source, path, choices, self.progress)
        except UserError:
            if not can_be_undone(source) and len(source.reading.causes) < 2:  # the cause says it all
                source.delete()
                return source.failure
        for cause in source.reading.causes:
            if str(cause) not in source.failure:
                self.progress.log(str(cause))
        self.stdout.write(f"Import {source.pk}, {source}: {source.summary}")
        lines = [line for layout in source.reading.layouts for line in layout.lines()]
        for line in filter(None, [*lines, source.reading.gaps]):
            self.stdout.write(f"  {line}")
        return source.failure


def _choices(options: dict[str, Any]) -> Choices:
    reading = ReadOptions(
        columns=dict(options["column"]),
        platform=options["platform"],
        time_zone=options["time_zone"],
        day_first=options["date_order"] and options["date_order"] == "day-first",
    )
    reading.zone()
    project = None if options["project"] is None else project_named(options["project"]).pk
    given: dict[str, Any] = {name: options[name] for name in Options.__struct_fields__} | {"project": project}
    return Choices(reading=reading, **given)
