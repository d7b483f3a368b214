from twitrank.core.progress import Progress
from twitrank.jobs.registry import SLOW, task


@task("desk.apply_rules", queue=SLOW)
def apply_rules(progress: Progress, query_ids: list[int], reordered: list[int]) -> None:
    from judging.desk import query_admin

    query_admin.apply_rules(progress, query_ids, reordered)


@task("desk.purge_query", queue=SLOW)
def purge_query(progress: Progress, query_id: int) -> str:
    from judging.desk.query_admin import purge

    return purge(progress, query_id)


@task("desk.reopen", queue=SLOW)
def reopen(progress: Progress, reopening_id: int) -> str:
    from judging.desk import reopening

    return reopening.reopen(progress, reopening_id)


@task("desk.undo_reopening", queue=SLOW)
def undo_reopening(progress: Progress, reopening_id: int) -> str:
    from judging.desk import reopening

    return reopening.undo(progress, reopening_id)
