"""Trains each language, and saves them as one version. Nothing goes live until all is saved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone

from ranking.learning.model_format import Saved
from ranking.learning.numeric import moving_average
from ranking.news.methods.comparison import compare
from ranking.news.methods.model import LanguageModel
from ranking.news.methods.reserved import can_spare_reserved, without_reserved
from ranking.news.methods.selection import FEW_CANDIDATES
from ranking.news.models import Expert, ExpertSettings
from ranking.news.training.candidates import FEWEST_POSTS_IF_PINNED, ExpertCandidate, Profiles, read_profiles
from ranking.news.training.corpus import NotEnoughData, TrainingData, gather
from ranking.news.training.gate import Gate
from ranking.news.training.pins_and_bans import banned_experts, choose, find_account
from ranking.news.training.project_labels import ProjectLabels
from ranking.news.training.stored_posts import written_in
from ranking.registry.gate import decide, outcome, why_asked
from ranking.registry.kinds import NEWS
from ranking.registry.models import ModelVersion
from ranking.registry.versions import lock_live, save_version, withdraw_live
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.text.languages import LANGUAGES

_STEPS = 6
_NO_POSTS = gettext_lazy("There are no English or Chinese posts to train on. Import or fetch some first.")


@dataclass
class _Part:
    """One language's share of a version."""

    model: Saved
    report: dict[str, Any]
    experts: list[Expert]


def train(progress: Progress, method: str | None = None, experts: Sequence[str] = (), force: bool = False) -> str:
    """Select experts, train each language apart, and put the result through the gate.

    `method` is None unless somebody named one. `experts` are handles to pin first.
    """
    asked, method = why_asked(NEWS.key, method, force=force), method or NEWS.default_method
    if method not in NEWS.method_names:
        raise UserError(
            gettext(
                "There is no method “{method}”. Choose {method_names}.",
                method=method,
                method_names=" or ".join(NEWS.method_names),
            )
        )
    choose([find_account(handle) for handle in experts], pinned=True)
    started, settings = timezone.now(), ExpertSettings.current()
    profiles = read_profiles(settings)
    languages = [language for language in LANGUAGES if written_in(language).exists()]

    gate, parts, lacking = Gate(), {}, {}
    for index, language in enumerate(languages):
        announce = _announcer(progress, language, index * _STEPS, len(languages) * _STEPS)
        try:
            parts[language] = _train_language(language, method, profiles, settings, gate, announce)
        except NotEnoughData as lack:
            lacking[language] = str(lack)

    live = ModelVersion.objects.filter(kind=NEWS.key, live=True).defer("arrays").first()
    banned = banned_experts(live) if live else {}
    dropped = [
        gettext(
            "The earlier {language} model is withdrawn: it learned from {names}, which an admin has banned.",
            language=LANGUAGES[language],
            names=names,
        )
        for language, names in banned.items()
        if language not in parts
    ]
    kept = _parts_of(live, LANGUAGES.keys() - parts.keys() - banned.keys()) if live and (parts or banned) else {}
    if not (parts or kept):
        if live and banned:
            _withdraw(progress, live)
        causes = [f"{LANGUAGES[language]}: {lack}" for language, lack in lacking.items()]
        if causes and not banned and method == NEWS.default_method:
            return " ".join(
                [gettext("There is nothing to learn yet, so {live} stays live.", live=live or NEWS.fallback), *causes]
            )
        raise UserError(" ".join([*(causes or [_NO_POSTS]), *dropped]))

    trained = [_summary(language, part.report) for language, part in parts.items()]
    _log_shortcomings(progress, parts, lacking, profiles)
    for language in kept:
        progress.log(gettext("The earlier {language} model is kept.", language=LANGUAGES[language]))
    progress.report(len(languages) * _STEPS, len(languages) * _STEPS, gettext("Saving"))
    if banned:
        asked = gettext("It went live because {live} learned from an account that an admin has banned.", live=live)
    decision = partial(decide, verdict=gate.verdict(), asked=asked)
    version = _save(progress, method, dict(sorted((parts | kept).items())), lacking, started.isoformat(), decision)
    return outcome(version, *trained, *dropped)


def _announcer(progress: Progress, language: str, done: int, total: int) -> Callable[[str], None]:
    steps = count(done)
    return lambda step: progress.report(next(steps), total, f"{LANGUAGES[language]}: {step}")


def _train_language(
    language: str,
    method: str,
    profiles: Profiles,
    settings: ExpertSettings,
    gate: Gate,
    announce: Callable[[str], None],
) -> _Part:
    published = method == "published"
    announce(gettext("selecting experts"))
    gathered = gather(language, profiles, settings, ProjectLabels.of_the_site(), published=published)
    spare = not published and can_spare_reserved(gathered.corpus)  # the paper's method learns from every post
    corpus = without_reserved(gathered.corpus) if spare else gathered.corpus
    model = LanguageModel.fit(corpus, published=published, announce=announce)
    announce(gettext("comparing with the live model"))
    gate.measure(model, gathered.corpus, spared_reserved=spare)
    announce(gettext("comparing with the paper's methods"))
    experts = [
        Expert(account=candidate.account, language=language, member_index=index, newest_key=newest)
        for index, (candidate, newest) in enumerate(gathered.experts)
    ]
    report = _describe(gathered, model, settings) | compare(gathered.corpus) | {"spared_reserved": spare}
    return _Part(model.save(), report, experts)


def _describe_cut(candidates: list[ExpertCandidate], settings: ExpertSettings) -> str:
    if settings.k:
        return gettext("The cut is set to k = {k}.", k=settings.k)
    if len(candidates) < FEW_CANDIDATES:
        return gettext(
            "With under {few_candidates} candidates, the experts are those whose posts are mostly news.",
            few_candidates=FEW_CANDIDATES,
        )
    return gettext(
        "The cut is where PA falls furthest below its moving average over {window} ranks.", window=settings.window
    )


def _describe_candidate(candidate: ExpertCandidate, average: float) -> dict[str, Any]:
    account = candidate.account
    names = {"account": account.pk, "name": str(account), "handle": account.handle, "platform": account.platform_name}
    scores = {name: round(getattr(candidate, name), 4) for name in ("professionalism", "activity", "pa")}
    standing = {"moving_average": average, "above_the_cut": candidate.above_the_cut, "expert": candidate.is_expert}
    return names | scores | standing | {"reports_little": candidate.reports_little}


def _describe(gathered: TrainingData, model: LanguageModel, settings: ExpertSettings) -> dict[str, Any]:
    corpus, candidates = gathered.corpus, gathered.candidates
    averages = moving_average(np.array([candidate.pa for candidate in candidates]), settings.window).round(4).tolist()
    return {
        "method": "default" if model.detector else "published",
        "trained_at": timezone.now().isoformat(),
        "notes": gathered.notes,
        "candidates": list(map(_describe_candidate, candidates, averages)),
        "cut": _describe_cut(candidates, settings),
        "cut_by_professionalism": not settings.k and len(candidates) < FEW_CANDIDATES,
        "importance_from": gettext_lazy("ratings") if corpus.use_ratings else gettext_lazy("spread"),
        "cleaning": model.detector and model.detector.cleaning,
        "counts": {
            "experts": len(gathered.experts),
            "experts_posts": len(corpus.news),
            "ordinary_posts": len(corpus.ordinary),
            "headlines": len(corpus.headlines),
            "marks": len(corpus.labelled),
            "ratings": len(corpus.rated),
            "importance_values": len(corpus.valued(published=not model.detector)),
        },
    }


def _summary(language: str, report: dict[str, Any]) -> str:
    counts = report["counts"]
    if not counts["experts"]:
        return gettext(
            "{language}: it learned from {marks:,} marks, {ratings:,} ratings and {importance_values:,}"
            " importance values, with no experts.",
            language=LANGUAGES[language],
            marks=counts["marks"],
            ratings=counts["ratings"],
            importance_values=counts["importance_values"],
        )
    return gettext(
        "{language}: {experts:,} of {count:,} candidates are experts, with {experts_posts:,} posts.",
        language=LANGUAGES[language],
        experts=counts["experts"],
        count=len(report["candidates"]),
        experts_posts=counts["experts_posts"],
    )


def _log_shortcomings(progress: Progress, parts: dict[str, _Part], lacking: dict[str, str], profiles: Profiles) -> None:
    for language, part in parts.items():
        for note in part.report["notes"]:
            progress.log(f"{LANGUAGES[language]}: {note}")
    for language, lack in lacking.items():
        progress.log(gettext("{language} was not trained. {lack}", language=LANGUAGES[language], lack=lack))
    used = {expert.account_id for part in parts.values() for expert in part.experts}
    for account in profiles.outlets:
        if account.pk in profiles.pinned - used:
            progress.log(
                gettext(
                    "{account} is pinned, but lacks {fewest_posts_if_pinned} posts in a language that was trained.",
                    account=account,
                    fewest_posts_if_pinned=FEWEST_POSTS_IF_PINNED,
                )
            )


def _parts_of(live: ModelVersion, languages: set[str]) -> dict[str, _Part]:
    if languages.isdisjoint(live.parameters["languages"]):
        return {}
    models = live.read_model()["languages"]
    return {
        language: _Part(
            models[language],
            live.report["languages"][language],
            list(live.experts.filter(language=language)),
        )
        for language in languages.intersection(live.parameters["languages"])
    }


@transaction.atomic
def _withdraw(progress: Progress, version: ModelVersion) -> None:
    progress.forbid_cancel()
    if lock_live(version.kind) == version.pk:
        withdraw_live(version.kind)


def _save(
    progress: Progress,
    method: str,
    parts: dict[str, _Part],
    lacking: dict[str, str],
    started: str,
    decision: Callable[[ModelVersion], None],
) -> ModelVersion:
    def finish(version: ModelVersion) -> None:
        progress.forbid_cancel()
        experts = [expert for part in parts.values() for expert in part.experts]
        for expert in experts:
            expert.pk, expert.version = None, version
        Expert.objects.bulk_create(experts)
        decision(version)

    reports = {language: part.report for language, part in parts.items()}
    counts = [report["counts"] for report in reports.values()]
    return save_version(
        NEWS.key,
        method,
        model={"languages": {language: part.model for language, part in parts.items()}},
        parameters={"languages": list(parts)},
        trained_on={
            "languages": ", ".join(LANGUAGES[language] for language in parts),
            "experts": sum(each["experts"] for each in counts),
            "posts": sum(each["experts_posts"] + each["ordinary_posts"] for each in counts),
            "marks": sum(each["marks"] for each in counts),
        },
        report={"languages": reports, "lacking": lacking, "started_at": started},
        finish=finish,
    )
