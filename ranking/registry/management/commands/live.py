from typing import Any

from django.core.management.base import CommandParser

from ranking.registry.kinds import KINDS
from ranking.registry.models import ModelVersion
from ranking.registry.versions import make_live, versions_of
from twitrank.core import commands
from twitrank.core.errors import UserError


class Command(commands.Command):
    help = "List the trained models, or make one live whatever its report says."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("number", nargs="?", type=int, help="the version to make live, as `train` printed it")

    def handle(self, *args: Any, number: int | None, **options: Any) -> None:
        if number is None:
            return self._list()
        version = ModelVersion.objects.only("kind", "live").filter(pk=number).first()
        if version is None:
            raise UserError(f"There is no version {number}. `twitrank live` lists them.")
        if not version.live:
            make_live(version)
        return self.stdout.write(f"{version} is live.")

    def _list(self) -> None:
        for kind in KINDS.values():
            versions = list(versions_of(kind.key))
            if not any(version.live for version in versions):
                self.stdout.write(f"{kind.name}: {kind.fallback}, live")
            for version in versions:
                trained = f"trained {version.created_at:%Y-%m-%d %H:%M} UTC"
                self.stdout.write(f"{version}: {version.method}, {trained}, {version.state.lower()}")
