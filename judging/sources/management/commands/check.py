from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.core.management.commands import check

from twitrank.ops.schema import bring_up_to_date


class Command(check.Command):
    help = "Check the settings. With --sources, try each platform and news feed."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--sources", action="store_true", help="Try the platforms and feeds. It costs nothing.")

    def handle(self, *app_labels: Any, **options: Any) -> None:
        super().handle(*app_labels, **options)
        if options["sources"]:
            self._try_sources()

    def _try_sources(self) -> None:
        from judging.sources.trials import Verdict, try_sources

        bring_up_to_date()
        failed = []
        for trial in try_sources():
            self.stdout.write(f"{trial.verdict:<8} {trial.source}: {trial.detail}")
            failed += [trial.source] * (trial.verdict is Verdict.FAILS)
        if failed:
            raise CommandError(f"These do not work: {', '.join(failed)}.")
