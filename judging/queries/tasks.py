from twitrank.core.progress import Progress
from twitrank.jobs.registry import QUICK, SLOW, task


@task("queries.suggest", queue=QUICK)
def suggest(progress: Progress) -> str:
    from judging.queries.suggestions import builder

    return builder.suggest(progress)


@task("queries.gather", queue=QUICK)
def draw_candidates(progress: Progress, query_ids: list[int]) -> str:
    from judging.queries.draws import draw_for_each

    return draw_for_each(progress, query_ids)


@task("queries.top_up", queue=QUICK)
def top_up(progress: Progress) -> str:
    from judging.queries import draws

    return draws.top_up(progress)


@task("queries.draw_sample", queue=SLOW)
def draw_sample(progress: Progress, sample_id: int) -> str:
    from judging.queries import samples

    return samples.draw_sample(progress, sample_id)
