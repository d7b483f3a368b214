"""Experts learn from their new posts one by one, without training the rest."""

from django.db.models import F
from django.utils import timezone

from ranking.learning.learners.naive_bayes import NaiveBayes
from ranking.news.methods.experts import ExpertClassifier
from ranking.news.methods.set_aside import SetAside
from ranking.news.models import Expert
from ranking.news.scorer import live_scorer
from ranking.news.training.corpus import MOST_BY_AN_EXPERT
from ranking.news.training.project_labels import set_aside_for_testing
from ranking.news.training.stored_posts import newest_key, read, written_in
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext


def update_experts(progress: Progress) -> str:
    """The job. An expert that has been banned since the training learns no more."""
    scorer = live_scorer()
    if scorer.version is None:
        return gettext("The starter model is live, and has no experts.")
    experts = Expert.objects.filter(version=scorer.version).defer("increment")
    experts = experts.exclude(account__expert_choice__pinned=False)
    learned, set_aside = [], set_aside_for_testing()
    for done, expert in enumerate(experts):
        progress.report(done, len(experts))
        learned.append(update_expert(expert, scorer.trained_experts(expert.language), set_aside))
    return gettext(
        "{learned:,} of {count:,} experts learned from {posts:,} new posts.",
        learned=sum(map(bool, learned)),
        count=len(learned),
        posts=sum(learned),
    )


def update_expert(expert: Expert, classifier: ExpertClassifier, set_aside: SetAside) -> int:
    """Returns the number of posts learned from. If two workers read the same ones, only the first saves them."""
    unread = written_in(expert.language).filter(account=expert.account_id, pk__gt=expert.newest_key)
    unread = unread.exclude(news_label__is_news=False)
    if not (newest := newest_key(unread)):
        return 0
    posts = read(unread.filter(pk__lte=newest)[:MOST_BY_AN_EXPERT], expert.language, set_aside=set_aside)
    increment = classifier.increment(posts, seed=newest)
    if expert.later_posts:
        increment += NaiveBayes.from_bytes(expert.increment)
    saved = Expert.objects.filter(pk=expert.pk, newest_key=expert.newest_key).update(
        newest_key=newest,
        later_posts=F("later_posts") + len(posts),
        increment=increment.to_bytes(),
        updated_at=timezone.now(),
    )
    return len(posts) if saved else 0
