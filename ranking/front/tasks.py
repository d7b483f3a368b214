from typing import Any

from twitrank.jobs.registry import SLOW, task
from twitrank.progress import Progress


@task("setup.go_live", queue=SLOW)
def go_live(progress: Progress) -> str:
    from ranking.front.golive import steps

    return steps.go_live(progress)


@task("imports.import_upload", queue=SLOW)
def import_upload(progress: Progress, source: int, upload: int, choices: dict[str, Any]) -> str:
    from ranking.front.imports import routing

    return routing.import_upload(progress, source, upload, choices)


@task("imports.undo", queue=SLOW)
def undo_import(progress: Progress, source: int) -> str:
    from ranking.front.imports.routing import undo

    return undo(progress, source)
