"""The `twitrank` command, which is also manage.py."""

import io
import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line, get_commands, load_command_class

from twitrank.core.errors import UserError
from twitrank.core.failures import DamagedDatabase, plain_cause
from twitrank.ops.server.heap import use_one_heap
from twitrank.ops.server.options import add_serve_arguments, serve_environment

COMMANDS = ("serve", "import", "train", "live", "evaluate", "score", "export", "user", "backup", "restore", "expire")
LARGER_SET_UP = ("schedule", "rqworker")
# `restore` migrates by itself, once it knows that the database is sound.
_NEED_NO_SCHEMA = (
    "help",
    "check",
    "migrate",
    "makemigrations",
    "showmigrations",
    "dbshell",
    "restore",
    "rebuild_weights",
)
_OUTLAST_A_RESTORE = ("serve", "schedule", "rqworker", "shell")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="")
    try:
        _run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (CommandError, ImproperlyConfigured) as error:
        sys.exit(str(error).removeprefix("Error: "))
    except Exception as error:
        if "--traceback" in sys.argv or not (cause := plain_cause(error)):
            raise
        sys.exit(cause)


def _run(arguments: list[str]) -> None:
    name = arguments[0] if arguments else "help"
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "twitrank.settings")
    # Our matrices are small: BLAS threads would only spin, on cores that pages need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if name == "serve":
        parser = ArgumentParser(add_help=False, exit_on_error=False)
        add_serve_arguments(parser)
        os.environ.update(serve_environment(parser, arguments[1:]))
        use_one_heap()
    django.setup()

    if arguments in ([], ["help"], ["--help"], ["-h"]):
        return _print_help()
    if name == "--version":
        from importlib.metadata import version

        return print(version("twitrank"))
    if name != "help" and name not in get_commands():
        raise UserError(f"There is no command {name!r}. `twitrank help` lists them.")
    if name in _NEED_NO_SCHEMA or {"-h", "--help"} & set(arguments):
        return execute_from_command_line(["twitrank", *arguments])

    from twitrank.core.restore_fence import restore_fence
    from twitrank.ops.schema import bring_up_to_date

    with _blaming_damage():
        bring_up_to_date()
        with nullcontext() if name in _OUTLAST_A_RESTORE else restore_fence():
            execute_from_command_line(["twitrank", *arguments])


@contextmanager
def _blaming_damage() -> Iterator[None]:
    """A blanked value in the database fails in our code, and would pass for a fault in it."""
    from twitrank.ops.integrity import find_damage

    try:
        yield
    except CommandError:
        raise
    except Exception as error:
        if not plain_cause(error) and (damage := find_damage()):
            raise DamagedDatabase(damage) from error
        raise


def _print_help() -> None:
    print("usage: twitrank COMMAND [--help]\n")
    for name in COMMANDS + LARGER_SET_UP:
        print(f"  {name:<9} {load_command_class(get_commands()[name], name).help}")
