"""Gathers one language's corpus, or says what it lacks and how to get it."""

from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.conf import settings as site
from django.db.models import Avg

from judging.feeds.headlines import headline_texts
from ranking.news.methods.importance import FEWEST_VALUES
from ranking.news.methods.model import Corpus
from ranking.news.methods.posts import Posts
from ranking.news.methods.selection import FEWEST_ORDINARY, HeadlineClassifier
from ranking.news.methods.urgency import FEWEST_RATINGS
from ranking.news.models import ExpertSettings
from ranking.news.training.candidates import (
    FEWEST_POSTS_IF_PINNED,
    ExpertCandidate,
    Profiles,
    find_candidates,
    key_of,
    rank_candidates,
)
from ranking.news.training.project_labels import ProjectLabels, newest_first
from ranking.news.training.stored_posts import newest_key, read, written_in
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext, gettext_lazy

FEWEST_HEADLINES = 20
MOST_BY_AN_EXPERT = 20_000
_MOST_ORDINARY = 300_000
_MOST_BELOW_THE_CUT = 30_000
_MOST_BY_EDITORS = 50_000
_PIN = gettext_lazy("pin one on the Experts page or with --expert HANDLE")
_BY_EDITORS = gettext_lazy("Editors can also teach it, by marking posts as news or not, and by rating them.")


class NotEnoughData(UserError):
    """A language cannot be trained from what is stored."""


@dataclass
class TrainingData:
    corpus: Corpus
    candidates: list[ExpertCandidate]
    experts: list[tuple[ExpertCandidate, int]]  # in the ensemble's order, each with the key of the newest post read
    notes: list[str]


def gather(
    language: str, profiles: Profiles, settings: ExpertSettings, labels: ProjectLabels, *, published: bool
) -> TrainingData:
    posts = written_in(language)
    unlabelled = posts.filter(news_label=None)
    read_unlabelled = partial(read, language=language, set_aside=labels.set_aside_or_labelled, beta=settings.beta)
    ordinary = read_unlabelled(unlabelled.exclude(account__in=profiles.not_ordinary)[:_MOST_ORDINARY])
    headlines = [headline for headline in headline_texts(language) if headline not in labels.set_aside]
    candidates = find_candidates(profiles, language, settings)
    lacks = _lacks(profiles, candidates, len(headlines), len(ordinary), settings, published)
    experts, timelines = [], [Posts.from_rows(language, [])]
    if not lacks:
        classifier = HeadlineClassifier.fit(headlines, ordinary) if len(headlines) >= FEWEST_HEADLINES else None
        candidates = rank_candidates(candidates, classifier, language, settings, labels.set_aside, published=published)
        for candidate in filter(lambda candidate: candidate.is_expert, candidates):
            own = unlabelled.filter(account=candidate.account)
            newest = newest_key(own)
            if len(timeline := read_unlabelled(own[:MOST_BY_AN_EXPERT])):
                experts.append((candidate, newest))
                timelines.append(timeline)
        lacks = [] if experts else [_no_expert(candidates)]

    others = [candidate.account for candidate in candidates if not (experts and candidate.is_expert)]
    timeline_length = _MOST_BELOW_THE_CUT // max(len(others), 1)
    below = [read_unlabelled(unlabelled.filter(account=other)[:timeline_length]) for other in others]
    labelled, rated = _editors_answers(language, labels)
    wants_ratings = settings.importance_from == ExpertSettings.Source.RATINGS
    corpus = Corpus(
        news=Posts.join(timelines),
        pa_scores={key_of(candidate.account): candidate.pa for candidate, _ in experts},
        below_the_cut=Posts.join([Posts.from_rows(language, []), *below]),
        ordinary=ordinary,
        parodies=profiles.parodies,
        headlines=headlines,
        labelled=labelled,
        labels=labelled.values > 0,
        rated=rated,
        use_ratings=wants_ratings and len(rated) >= FEWEST_VALUES,
    )
    if lacks and (published or not _teaches_anything(corpus)):
        raise NotEnoughData(" ".join(lacks if published else [*lacks, _BY_EDITORS]))
    notes = _notes(corpus, wants_ratings, published)
    if lacks:
        return TrainingData(corpus, [], [], [" ".join([gettext("There are no experts."), *lacks]), *notes])
    return TrainingData(corpus, candidates, experts, notes)


def _editors_answers(language: str, labels: ProjectLabels) -> tuple[Posts, Posts]:
    """The marked posts and the rated ones. An editor's word on a post stands before a project's label."""
    posts, read_answered = written_in(language), partial(read, language=language, set_aside=labels.set_aside)
    marked = read_answered(posts.exclude(news_label=None)[:_MOST_BY_EDITORS], value="news_label__is_news")
    with_ratings = posts.filter(importance_ratings__isnull=False).annotate(rating=Avg("importance_ratings__value"))
    rated = read_answered(with_ratings[:_MOST_BY_EDITORS], value="rating")
    return (
        newest_first(marked, labels.marks(posts.filter(news_label=None), language)),
        newest_first(rated, labels.ratings(posts.filter(importance_ratings=None), language)),
    )


def _teaches_anything(corpus: Corpus) -> bool:
    """Without experts, the starter can still be corrected by marks, and importance learned."""
    valued = corpus.valued(published=False)
    return len(corpus.labelled) > 0 or len(corpus.rated) >= FEWEST_RATINGS or len(valued) >= FEWEST_VALUES


def _no_expert(candidates: list[ExpertCandidate]) -> str:
    best = max(candidates, key=lambda candidate: candidate.professionalism)
    share = (
        gettext("which seldom reports anything")
        if best.reports_little
        else gettext("at {professionalism:.0%}", professionalism=best.professionalism)
    )
    return gettext(
        "No candidate posts mostly news (the best is {account}, {share}): import more headlines or the posts"
        " of more outlets, or {pin}.",
        account=best.account,
        share=share,
        pin=_PIN,
    )


def _lacks(
    profiles: Profiles,
    candidates: list[ExpertCandidate],
    headlines: int,
    ordinary: int,
    settings: ExpertSettings,
    published: bool,
) -> list[str]:
    lacks = []
    if not profiles.outlets:
        lacks.append(
            gettext(
                "No profile is that of a news outlet (verified, {fewest_followers:,} followers, and a word such"
                " as “news” in its name or description): import posts with their authors' profiles, or {pin}.",
                fewest_followers=settings.fewest_followers,
                pin=_PIN,
            )
        )
    elif not candidates:
        lacks.append(
            gettext(
                "No outlet has {fewest_posts:,} stored posts ({fewest_posts_if_pinned} if pinned): import or"
                " fetch outlets' timelines, or {pin}.",
                fewest_posts=settings.fewest_posts,
                fewest_posts_if_pinned=FEWEST_POSTS_IF_PINNED,
                pin=_PIN,
            )
        )
    if published and headlines < FEWEST_HEADLINES:
        lacks.append(
            gettext(
                "There are {headlines} outside headlines of the {fewest_headlines} needed: add a news feed on the"
                " Headlines page, or run `twitrank import --headlines FILE`.",
                headlines=headlines,
                fewest_headlines=FEWEST_HEADLINES,
            )
        )
    if ordinary < FEWEST_ORDINARY:
        lacks.append(
            gettext(
                "There are {ordinary} ordinary posts of the {fewest_ordinary} needed: import posts by accounts"
                " that are no outlets, or sample a stream on the Platforms page.",
                ordinary=ordinary,
                fewest_ordinary=FEWEST_ORDINARY,
            )
        )
    return lacks


def _notes(corpus: Corpus, wants_ratings: bool, published: bool) -> list[str]:
    notes = []
    if wants_ratings and not corpus.use_ratings:
        notes.append(
            gettext(
                "Only {count} posts are rated, of the {fewest_values} needed, so importance is learned from"
                " spread. Editors rate posts on a story's page.",
                count=len(corpus.rated),
                fewest_values=FEWEST_VALUES,
            )
        )
    if (valued := len(corpus.valued(published=published))) < FEWEST_VALUES:
        days = site.COUNTS_SETTLE_AFTER / timedelta(days=1)
        instead = (
            gettext("All posts will be equally important")
            if published
            else gettext("Importance is left to the starter model")
        )
        notes.append(
            gettext(
                "{instead}: {valued} of the experts' posts have repost counts taken {days:g} days or more after"
                " posting, of the {fewest_values} needed. Import or fetch older posts with their counts, or"
                " choose editors' ratings on the Experts page, and train again.",
                instead=instead,
                valued=valued,
                days=days,
                fewest_values=FEWEST_VALUES,
            )
        )
    return notes
