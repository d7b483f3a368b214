from contextlib import ExitStack, suppress
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandParser

from twitrank.core import commands
from twitrank.core.errors import UserError
from twitrank.core.home import remember_base_url
from twitrank.core.processes import exit_on_termination, start_child, stop_children
from twitrank.jobs.schedule import running_schedule
from twitrank.ops.server import web
from twitrank.ops.server.extra_servers import extra_servers
from twitrank.ops.server.options import add_serve_arguments
from twitrank.people.membership import first_admin_link


class Command(commands.Command):
    help = "Run the site: web server, workers and schedule together."

    def add_arguments(self, parser: CommandParser) -> None:
        add_serve_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, processes: int, web_only: bool, **options: Any) -> None:
        exit_on_termination()
        with ExitStack() as running, suppress(KeyboardInterrupt):
            listener = running.enter_context(web.listen(host, port))
            remember_base_url(settings.HOME, settings.BASE_URL)
            if options["demo"]:
                self._build_demo(running)
            running.enter_context(extra_servers(listener, processes - 1))
            if not web_only:
                running.enter_context(running_schedule(start_workers=True))
            self.stdout.write(f"TwitRank is at {settings.BASE_URL}/ with its data in {settings.HOME}. Ctrl-C stops it.")
            if link := first_admin_link():
                self.stdout.write(f"Sign in as the first admin with this one-time link:\n\n    {link}\n")
            self.stdout.flush()
            web.serve_pages(listener)

    def _build_demo(self, running: ExitStack) -> None:
        built = settings.HOME / "built"
        if built.exists():
            return
        self.progress.log("Importing the demo's news day and training on it…")
        # In a child, so that the web server never loads the libraries that training needs.
        builder = start_child(call_command, command_name="build_demo")
        running.callback(stop_children, [builder])
        if builder.wait():
            raise UserError("The demo could not be built; the cause is above.")
        built.touch()
