"""Options of `twitrank serve`. Some decide the settings, so they are read once before Django is set up."""

import os
import re
import socket
from argparse import ArgumentError, ArgumentParser
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from twitrank.core.errors import UserError
from twitrank.core.home import data_folder

_MAX_PROCESSES = 64


def add_serve_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--demo", action="store_true", help="Serve a fictional news day, from a folder of its own.")
    parser.add_argument("--host", default="127.0.0.1", help="The address to listen on; 0.0.0.0 shares the site.")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--base-url", help="The address that people type, such as https://news.example.org.")
    parser.add_argument("--processes", type=int, default=1, help="Web processes. Each can use one core.")
    parser.add_argument("--web-only", action="store_true", help="Leave jobs to `schedule` and `rqworker`.")


def checked_base_url(given: str) -> str:
    """As a browser spells it in the Origin header, which the check on forms compares letter by letter."""
    found = re.fullmatch(r"(https?)://([\w.-]+|\[[\da-f:.]+\])(:\d{1,5})?/*", given.strip().lower(), re.ASCII)
    if not found:
        raise UserError(f"The base URL must look like https://news.example.org, with no path: {given}")
    scheme, host, port = found.groups("")
    return f"{scheme}://{host}{'' if (scheme, port) in (('http', ':80'), ('https', ':443')) else port}"


def serve_environment(parser: ArgumentParser, arguments: list[str]) -> dict[str, str]:
    try:
        options, _ = parser.parse_known_args(arguments)
    except ArgumentError as error:
        raise UserError(str(error)) from error
    if not 0 < options.port < 65536:
        raise UserError(f"--port must be from 1 to 65535, not {options.port}.")
    if not 0 < options.processes <= _MAX_PROCESSES:
        raise UserError(f"--processes must be from 1 to {_MAX_PROCESSES}, not {options.processes}.")

    host = socket.gethostname().lower() if options.host in ("0.0.0.0", "::") else options.host
    own_address = f"http://[{host}]:{options.port}" if ":" in host else f"http://{host}:{options.port}"
    base_url = options.base_url or os.environ.get("TWITRANK_BASE_URL") or own_address

    environment = {"TWITRANK_BASE_URL": base_url}
    if options.demo:
        # Fiction must never reach a real site's database or queues.
        environment |= {"TWITRANK_DEMO": "1", "TWITRANK_HOME": str(_todays_demo()), "DATABASE_URL": "", "REDIS_URL": ""}
    return environment


def _todays_demo() -> Path:
    """An earlier day's is set aside whole, since a visitor may have graded in it."""
    folder = data_folder() / "demo"
    with suppress(FileNotFoundError):
        built_at = datetime.fromtimestamp((folder / "built").stat().st_mtime).astimezone()
        if built_at.date() != datetime.now().astimezone().date():
            folder.rename(folder.with_name(f"demo-{built_at:%Y-%m-%d-%H%M%S}"))
    return folder
