"""What TwitRank's commands share: progress on standard error, results on standard output or in a file."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandParser, OutputWrapper
from django.db import connection, connections
from rich import progress as bars
from rich.console import Console

from twitrank.core.errors import UserError
from twitrank.core.progress import Progress


class ConsoleProgress(Progress):
    """A bar on a terminal; only the log lines in a pipe."""

    def __init__(self, stderr: OutputWrapper) -> None:
        super().__init__()
        self._stderr = stderr
        self._bar = bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._task = self._bar.add_task("", total=None)

    def report(self, done: int, total: int | None = None, message: str = "") -> None:
        if self._stderr.isatty():
            self._bar.start()
            self._bar.update(self._task, completed=done, total=total, description=message or None)

    def log(self, line: str) -> None:
        self.close()
        self._stderr.write(line, style_func=str)

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()


class Command(BaseCommand):
    """`self.progress` reports; `with self.output(path) as out` takes the result."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--no-color",
        "--force-color",
        "--traceback",
    }

    def run_from_argv(self, argv: list[str]) -> None:
        """Through `call_command`, so that a wrong option is one line and status 1, like any failure."""
        _program, _command, *arguments = argv
        try:
            call_command(self, *arguments)
        finally:
            connections.close_all()

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        return super().create_parser("twitrank", subcommand, **kwargs)

    def execute(self, *args: Any, **options: Any) -> Any:
        self._results: TextIO = options.get("stdout") or sys.stdout  # `self.stdout` would add line ends
        self.progress = ConsoleProgress(OutputWrapper(options.get("stderr") or sys.stderr))
        try:
            return super().execute(*args, **options)
        finally:
            self.progress.close()

    @contextmanager
    def output(self, path: str | Path | None) -> Iterator[TextIO]:
        if path is None or str(path) == "-":
            yield self._results
            return
        with replacing(Path(path)) as unfinished, unfinished.open("w", encoding="utf-8", newline="") as out:
            yield out


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write that takes the place of `path` only once it is whole, so a failure leaves the old file."""
    if path.exists() and not path.is_file():  # a device or a pipe cannot be swapped
        yield path
        return
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent}.")
    path = path.resolve()  # a link stays a link
    if path == Path(connection.settings_dict["NAME"]).resolve() and connection.vendor == "sqlite":
        raise UserError(f"{path} is the site's database. Name another file.")
    unfinished = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield unfinished
        with unfinished.open("rb+") as written:
            os.fsync(written.fileno())  # or a power cut could leave neither the old file nor the new
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
