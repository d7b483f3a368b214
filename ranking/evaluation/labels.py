"""The news paper's methods and the default, trained afresh and measured on one project's labels."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from judging.desk.final_grades import has_model_labels
from judging.desk.news_labels import NewsLabel, final_labels
from judging.projects.models import Project
from judging.queries.models import Query
from ranking.news.methods.label_comparison import LabelComparison
from ranking.news.methods.measures import FEWEST_TO_TEST, share_interval
from ranking.news.methods.model import Corpus, LanguageModel
from ranking.news.methods.reserved import can_spare_reserved, without_reserved
from ranking.news.models import ExpertSettings
from ranking.news.training.candidates import ExpertCandidate, read_profiles
from ranking.news.training.corpus import NotEnoughData, gather
from ranking.news.training.project_labels import ProjectLabels, set_aside_for_testing, without_copies
from ranking.news.training.stored_posts import written_in
from twitrank.core.progress import Progress
from twitrank.core.sql import chunks
from twitrank.core.translation import gettext
from twitrank.posts.models import Post
from twitrank.text.languages import LANGUAGES, guess_language

_KEYS_A_QUERY = 5000
_CANDIDATES_AT_EACH_END, _LATEST_POSTS = 5, 10

Tested = list[tuple[Post, NewsLabel]]


def evaluate_labels(project: Project, progress: Progress) -> dict[str, Any]:
    """Only this project's labels teach or test. Editors' marks and other projects' labels have no part."""
    labels = final_labels(project)
    has_test_part = Query.objects.filter(project=project, test_percent__gt=0).exists() or any(
        label.test for label in labels
    )
    testing = [label for label in labels if label.test or not has_test_part]
    teaching = [label for label in labels if has_test_part and not label.test]
    own = ProjectLabels(teaching, set_aside_for_testing(label.post for label in testing))
    distinct = without_copies(testing)
    tested = {code: posts for code, posts in _by_language(distinct).items() if len(posts) >= FEWEST_TO_TEST}
    left_out = len(distinct) - sum(map(len, tested.values()))
    notes = {
        gettext("Some labels are model-labelled."): has_model_labels(Query.objects.filter(project=project)),
        gettext(
            "No labels are set aside for testing, so all are measured on, and none teach these models."
        ): not has_test_part,
        gettext(
            "Copies count once, which leaves {count:,} of {total:,} labelled posts.",
            count=len(distinct),
            total=len(testing),
        ): (len(distinct) < len(testing)),
        gettext(
            "Posts left out, as their language has no model or under {fewest_to_test} labels: {left_out:,}.",
            fewest_to_test=FEWEST_TO_TEST,
            left_out=left_out,
        ): left_out,
    }
    too_few = gettext(
        "There are too few labels to measure with. That takes {fewest_to_test} English or Chinese posts that"
        " are labelled and set aside for testing; so far there are {count:,}.",
        fewest_to_test=FEWEST_TO_TEST,
        count=len(distinct),
    )
    languages = {code: _evaluate_language(code, posts, own, progress) for code, posts in tested.items()}
    return {
        "message": None if tested else too_few,
        "notes": [note for note, applies in notes.items() if applies and tested],
        "languages": languages,
    }


def _by_language(labels: Sequence[NewsLabel]) -> dict[str, Tested]:
    by_post, found = {label.post: label for label in labels}, defaultdict(list)
    for keys in chunks(sorted(by_post), _KEYS_A_QUERY):
        for post in Post.objects.filter(pk__in=keys).select_related("account").order_by("pk"):
            found[guess_language(post.text, post.language)].append((post, by_post[post.pk]))
    return {code: found[code] for code in LANGUAGES}


def _evaluate_language(language: str, tested: Tested, own: ProjectLabels, progress: Progress) -> dict[str, Any]:
    comparison = LabelComparison(
        language,
        [post.as_record() for post, _ in tested],
        np.array([label.news for _, label in tested]),
        np.array([label.importance for _, label in tested], float),
    )
    settings, notes, candidates = ExpertSettings.current(), [], []
    profiles = read_profiles(settings)

    progress.report(0, None, gettext("{language}: training the paper’s methods", language=LANGUAGES[language]))
    try:
        gathered = gather(language, profiles, settings, own, published=True)
    except NotEnoughData as lack:
        notes.append(gettext("The paper’s methods could not be trained. {lack}", lack=lack))
    else:
        comparison.add_published(_unlabelled(gathered.corpus))
        candidates = _describe_candidates(gathered.candidates, tested, language)

    progress.report(0, None, gettext("{language}: training the default", language=LANGUAGES[language]))
    try:
        corpus = _unlabelled(gather(language, profiles, settings, own, published=False).corpus)
    except NotEnoughData:
        model = LanguageModel.untrained(language)
    else:
        model = LanguageModel.fit(without_reserved(corpus) if can_spare_reserved(corpus) else corpus, published=False)
    if not model.experts:
        notes.append(gettext("The site has no experts, so the default detects news as the starter model does."))

    progress.report(0, None, gettext("{language}: measuring", language=LANGUAGES[language]))
    marks, ratings = own.marks(written_in(language), language), own.ratings(written_in(language), language)
    comparison.add_default(model, marks, ratings)
    taught_by = {"labels": len(marks), "importance": len(ratings)}
    return comparison.results() | {"notes": notes, "candidates": candidates, "taught_by": taught_by}


def _unlabelled(corpus: Corpus) -> Corpus:
    nothing = corpus.labelled[np.zeros(0, int)]
    return replace(corpus, labelled=nothing, labels=np.zeros(0, bool), rated=nothing, use_ratings=False)


def _describe_candidates(ranked: Sequence[ExpertCandidate], tested: Tested, language: str) -> list[dict[str, Any]]:
    """The paper's table 1: whether the best and the worst by PA score really post news, and how often."""
    labels = defaultdict(list)
    for post, label in tested:
        labels[post.account_id].append(label.news)
    return [
        {"rank": rank} | _describe_candidate(candidate, labels, language)
        for rank, candidate in enumerate(ranked, 1)
        if not _CANDIDATES_AT_EACH_END < rank <= len(ranked) - _CANDIDATES_AT_EACH_END
    ]


def _describe_candidate(
    candidate: ExpertCandidate, labels: Mapping[int | None, list[bool]], language: str
) -> dict[str, Any]:
    is_news = np.array(labels.get(candidate.account.pk, []))
    dated = written_in(language).filter(account=candidate.account, dated=True)
    times = list(dated.values_list("created_at", flat=True)[:_LATEST_POSTS])
    return {
        "name": str(candidate.account),
        "pa": candidate.pa,
        "labelled": len(is_news),
        "news": [float(is_news.mean()), *share_interval(is_news)] if len(is_news) else [None],
        "hours": (times[0] - times[-1]).total_seconds() / 3600 if len(times) == _LATEST_POSTS else None,
    }
