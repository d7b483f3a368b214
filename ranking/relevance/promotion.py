"""Whether a new ranker does at least as well as the live one, on queries that neither learned from."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from judging.queries.models import Candidate
from ranking.learning.encoder import load_encoder
from ranking.learning.model_format import Saved
from ranking.registry.gate import Finding, Measurement, Verdict, rival_name
from ranking.registry.kinds import RANKER
from ranking.registry.models import ModelVersion
from ranking.relevance.evaluation import Experiment
from ranking.relevance.live_ranker import LiveModel, signals_with
from ranking.relevance.methods.examples import UNGRADED, Example
from ranking.relevance.methods.rankers import fit_ranker
from ranking.relevance.methods.rankers.base import Ranker
from ranking.relevance.methods.validation import (
    FEWEST_GRADES,
    FEWEST_QUERIES,
    held_out_rankers,
    ndcg_by_query,
    search_scores,
    why_too_few,
)
from ranking.relevance.vectors import meaning_of
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext

_MARGIN = 0.001  # reports show three decimals


def save_grades(examples: Sequence[Example]) -> Saved:
    """What a version keeps of its grades, so that it can later be trained again without any one query."""
    ids = np.concatenate([example.candidate_ids[example.graded] for example in examples])
    grades = np.concatenate([example.grades[example.graded] for example in examples])
    return {"id_steps": np.diff(np.sort(ids), prepend=0), "grades": grades[np.argsort(ids)].astype(np.int8)}


def _load_grades(saved: Saved) -> dict[int, int]:
    """By candidate."""
    return dict(zip(np.cumsum(saved["id_steps"]).tolist(), saved["grades"].tolist(), strict=True))


def compare_with_live(experiment: Experiment, live: LiveModel) -> Verdict:
    """Mean nDCG@10 in search, by today's grades. The challenger's scores are those of its cross-validation."""
    rival = rival_name(RANKER.key, live.version)
    incumbent = {} if experiment.too_few else _incumbent_scores(experiment, live)
    examples = [experiment.examples[index] for index in incumbent]
    if why_too_few(examples):
        reason = gettext(
            "It could not be compared with {rival}: that takes {fewest_grades} grades in {fewest_queries}"
            " queries that can be held out from both.",
            rival=rival,
            fewest_grades=FEWEST_GRADES,
            fewest_queries=FEWEST_QUERIES,
        )
        if not experiment.too_few:
            reason += gettext(
                " The starter learned from {count:,} of this site's queries.",
                count=len(experiment.examples) - len(examples),
            )
        return Verdict(Finding.UNKNOWN, reason, live.version)
    challenger = [experiment.comparison.scores["search"][0][index] for index in incumbent]
    new, old = (float(ndcg_by_query(examples, scores).mean()) for scores in (challenger, list(incumbent.values())))
    judged_on = gettext("{count:,} held-out queries", count=len(examples))
    measured = Measurement("nDCG@10", judged_on, rival, new, old, _MARGIN)
    reason = gettext(
        "On {count:,} held-out queries it did {outcome} than {rival}: nDCG@10 {new:.3f} against {old:.3f}.",
        count=len(examples),
        outcome=gettext("worse") if measured.is_worse else gettext("no worse"),
        rival=rival,
        new=new,
        old=old,
    )
    return Verdict(Finding.WORSE if measured.is_worse else Finding.NO_WORSE, reason, live.version, [measured])


def _incumbent_scores(experiment: Experiment, live: LiveModel) -> dict[int, np.ndarray]:
    """By the example's index. Queries new to the live model are scored by it.

    Its own queries would flatter it, so they are scored by the same method, trained on the grades that it had then,
    in the challenger's folds. Queries that only a starter saw cannot be held out at all.
    """
    (examples, method), scores = _as_live_reads_them(experiment, live), {}
    if live.version and any(example.query_id in live.query_ids for example in examples):
        then = _load_grades(ModelVersion.objects.get(pk=live.version).read_model()["trained_on"])
        earlier = [
            replace(example, grades=np.array([then.get(key, UNGRADED) for key in example.candidate_ids.tolist()]))
            for example in examples
        ]

        def refit(training: Sequence[Example]) -> Ranker:
            experiment.progress.report(0, None, gettext("Comparing with the live model"))
            return fit_ranker(method, training, experiment.starter.ranker)

        for index, ranker in held_out_rankers(earlier, experiment.splits[0], refit):
            if examples[index].query_id in live.query_ids:
                scores[index] = search_scores(ranker, examples[index])
    for index, example in enumerate(examples):
        if not live.has_seen(example.query_id, example.query):
            scores[index] = search_scores(live.ranker, example)
    return scores


def _as_live_reads_them(experiment: Experiment, live: LiveModel) -> tuple[Sequence[Example], str]:
    """The examples with the live model's own sentence vectors, and the method that it ranks by on this machine."""
    if live.encoder in ("", experiment.encoder):
        return experiment.examples, live.ranker.method
    try:
        load_encoder(live.encoder, download=False)
    except UserError:  # so search, too, uses only the boosted model's logistic part
        return experiment.examples, "logistic"
    return [_with_meaning(example, live.encoder) for example in experiment.examples], live.ranker.method


def _with_meaning(example: Example, encoder: str) -> Example:
    post_of = dict(Candidate.objects.filter(query=example.query_id).values_list("pk", "post"))
    keys = [post_of.get(candidate, 0) for candidate in example.candidate_ids.tolist()]
    signals = example.signals.with_meaning(meaning_of(example.query.words, keys, encoder))
    searched = example.searched and example.searched._replace(signals_of=partial(signals_with, encoder))
    return replace(example, signals=signals, searched=searched)
