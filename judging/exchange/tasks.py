from typing import Any

from twitrank.core.progress import Progress
from twitrank.jobs.registry import SLOW, task


@task("desk.import_judgments", queue=SLOW)
def import_judgments(progress: Progress, upload_id: int, source: int | None = None, **options: Any) -> str:
    from judging.exchange.judgment_import import import_upload

    return import_upload(progress, upload_id, source, options)
