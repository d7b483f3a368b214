from typing import Any

from django.conf import settings

from ranking.front.demo.builder import build
from twitrank.core import commands
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress


class Command(commands.Command):
    help = "Fill the demo's own data folder with its fictional news day. `serve --demo` runs it."

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.DEMO:
            raise UserError("The demo's fiction does not belong in a real site. Run `twitrank serve --demo`.")
        build(Progress())
