from typing import Any

from twitrank.core.progress import Progress
from twitrank.jobs.registry import SLOW, task


@task("imports.import_upload", queue=SLOW)
def import_upload(progress: Progress, source: int, upload: int, choices: dict[str, Any]) -> str:
    from judging.imports import dispatch

    return dispatch.import_upload(progress, source, upload, choices)


@task("imports.undo", queue=SLOW)
def undo_import(progress: Progress, source: int) -> str:
    from judging.imports.dispatch import undo

    return undo(progress, source)
