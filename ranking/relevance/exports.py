"""TREC runs, and training lines for other learning-to-rank tools."""

from collections.abc import Iterable, Iterator
from typing import TextIO

import numpy as np

from judging.projects.models import Project
from judging.queries.models import Candidate, Query
from ranking.learning.numeric import best_first, known_mean
from ranking.relevance.dataset import each_example, graded_queries
from ranking.relevance.live_ranker import live_model
from ranking.relevance.methods.examples import Example
from ranking.relevance.methods.signals.published import NINE
from ranking.relevance.methods.signals.reasons import SIGNALS
from ranking.relevance.methods.validation import NOT_SHOWN
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext

_CODES_NAMED = 10


def write_run(out: TextIO, progress: Progress, *, project: Project) -> None:
    """Every query's candidates by the live ranker. No grade has a part in it."""
    model, seen, written = live_model(), [], 0
    for example in each_example(Query.objects.filter(project=project), progress, model.encoder):
        tag = f"twitrank-{model.used_on(example.signals).method if model.version else 'starter'}"
        out.writelines(run_lines(example, model.ranker.scores(example.signals), tag, progress))
        written += 1
        if model.has_seen(example.query_id, example.query):
            seen.append(example.code)
    if not written:
        progress.log(gettext("No query has candidates yet, so the run is empty."))
    if seen:
        named = ", ".join(seen[:_CODES_NAMED]) + (", …" if len(seen) > _CODES_NAMED else "")
        progress.log(
            gettext(
                "Warning: the ranker or its starter coefficients were trained on {count:,} of these {written:,}"
                " queries ({named}). Scores on those are too high; `twitrank evaluate --runs` holds each query"
                " out.",
                count=len(seen),
                written=written,
                named=named,
            )
        )


def run_lines(example: Example, scores: np.ndarray, tag: str, progress: Progress) -> Iterator[str]:
    """The score column counts down, since trec_eval ignores the rank and would break ties in its own way."""
    post_ids = _post_ids(example)
    ranked: dict[str, int] = {}
    for key in example.candidate_ids[best_first(scores)[: (scores != NOT_SHOWN).sum()]].tolist():
        if (post_id := post_ids.get(key)) is None:
            continue  # removed a moment ago
        if post_id in ranked or len(post_id.split()) > 1:
            progress.log(
                gettext(
                    "Left out {post_id!r} of {code}: runs need ids that are unique and have no spaces.",
                    post_id=post_id,
                    code=example.code,
                )
            )
        else:
            ranked[post_id] = len(ranked) + 1
    return (f"{example.code} Q0 {post_id} {rank} {len(ranked) + 1 - rank} {tag}\n" for post_id, rank in ranked.items())


def write_svmlight(out: TextIO, progress: Progress, *, project: Project, all_signals: bool = False) -> None:
    """`grade qid:N 1:value ... # query post` for each graded candidate: the published nine signals, or all.

    The format has no way to say unknown, and reads a gap as 0, so an unknown value is written as the signal's mean.
    """
    width = len(SIGNALS if all_signals else NINE)
    examples = list(each_example(graded_queries(project), progress))
    if not examples:
        return progress.log(gettext("There are no grades yet, so there are no lines to write."))
    means = known_mean(np.concatenate([example.signals.values[example.graded, :width] for example in examples]))
    for example in examples:
        values, post_ids = example.signals.values[:, :width], _post_ids(example)
        values = np.where(np.isnan(values), means, values)
        for row in example.graded:
            comment = " ".join([example.code, *post_ids.get(example.candidate_ids[row], "").split()])
            out.write(f"{example.grades[row]} qid:{example.query_id} {_features(values[row].tolist())} # {comment}\n")
    progress.log(f"Features: {' '.join(f'{number}:{name}' for number, name in enumerate(SIGNALS[:width], 1))}")


def _features(values: Iterable[float]) -> str:
    return " ".join(f"{number}:{value:.6g}" for number, value in enumerate(values, 1))


def _post_ids(example: Example) -> dict[int, str]:
    """By candidate, the id under which its post was imported."""
    rows = Candidate.objects.filter(query=example.query_id).values_list("pk", "post__spelling", "post__source_id")
    return {key: spelling or source_id for key, spelling, source_id in rows}
