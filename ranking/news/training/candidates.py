"""From stored profiles to ranked candidates and the experts among them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from django.db.models import Q

from ranking.news.methods import selection
from ranking.news.methods.posts import account_key
from ranking.news.methods.profiles import is_parody, mentions_news
from ranking.news.methods.set_aside import SetAside
from ranking.news.models import ExpertChoice, ExpertSettings
from ranking.news.models.experts import RECENT_POSTS
from ranking.news.training.stored_posts import read, written_in
from twitrank.platforms.registry import all_platforms, platform_for
from twitrank.posts.models import Account

FEWEST_POSTS_IF_PINNED = 5
_POSTS_FOR_THE_STARTER = 300


@dataclass
class ExpertCandidate:
    account: Account
    pinned: bool
    posts: int  # of the recent ones, on which it is judged
    professionalism: float = 0.0
    activity: float = 0.0
    pa: float = 0.0
    above_the_cut: bool = False
    reports_little: bool = False  # it writes like an outlet, but seldom reports anything

    @property
    def is_expert(self) -> bool:
        return self.pinned or (self.above_the_cut and not self.reports_little)


@dataclass
class Profiles:
    """What the profiles and the admins say, before any post is read."""

    outlets: list[Account]
    pinned: set[int]
    banned: set[int]
    parodies: set[str]

    @property
    def not_ordinary(self) -> set[int]:
        """A banned account may still post news, so it is no example of anything else either."""
        return {account.pk for account in self.outlets} | self.banned


def key_of(account: Account) -> str:
    return account_key(account.platform, account.handle_key, account.source_id)


def _is_verified(account: Account) -> bool:
    proves_identity = platform_for(account.platform).handle_proves_identity
    return bool(account.verified or (proves_identity and proves_identity(account.handle_key)))


def _looks_like_an_outlet(account: Account, keywords: list[str]) -> bool:
    names, prose = f"{account.name} {account.handle}", f"{account.description} {account.verification}"
    return _is_verified(account) and mentions_news(names, prose, keywords)


def read_profiles(settings: ExpertSettings) -> Profiles:
    choices = dict(ExpertChoice.objects.values_list("account", "pinned"))
    pinned = {key for key, is_pinned in choices.items() if is_pinned}
    described = Account.objects.exclude(name="", description="")
    parodies = {
        account_key(platform, handle, source_id)
        for platform, handle, source_id, name, description in described.values_list(
            "platform", "handle_key", "source_id", "name", "description"
        ).iterator()
        if is_parody(name, description)
    }
    proven_by_handle = [platform.name for platform in all_platforms() if platform.handle_proves_identity]
    followed = Account.objects.filter(
        Q(verified=True) | Q(platform__in=proven_by_handle), followers__gte=settings.fewest_followers
    )
    keywords = settings.keyword_list
    by_profile = [
        account
        for account in followed.order_by("pk").iterator()
        if account.pk not in choices and key_of(account) not in parodies and _looks_like_an_outlet(account, keywords)
    ]
    outlets = [*Account.objects.filter(expert_choice__pinned=True).order_by("pk"), *by_profile]
    # Two accounts that had one handle in turn cannot be told apart in a new post, so one stands for both.
    outlets = list({key_of(account): account for account in reversed(outlets)}.values())[::-1]
    return Profiles(outlets, pinned, choices.keys() - pinned, parodies)


def find_candidates(profiles: Profiles, language: str, settings: ExpertSettings) -> list[ExpertCandidate]:
    """The outlets that have enough posts in this language."""
    candidates = []
    for account in profiles.outlets:
        pinned = account.pk in profiles.pinned
        posts = written_in(language).filter(account=account)[:RECENT_POSTS].count()
        if posts >= (FEWEST_POSTS_IF_PINNED if pinned else settings.fewest_posts):
            candidates.append(ExpertCandidate(account, pinned, posts))
    return candidates


def rank_candidates(
    unranked: Iterable[ExpertCandidate],
    classifier: selection.HeadlineClassifier | None,
    language: str,
    settings: ExpertSettings,
    set_aside: SetAside,
    *,
    published: bool,
) -> list[ExpertCandidate]:
    """Scored, in falling order of PA, with those above the cut marked. Without a classifier, the starter judges."""
    candidates = list(unranked)
    for candidate in candidates:
        recent = read(
            written_in(language).filter(account=candidate.account)[:RECENT_POSTS], language, set_aside=set_aside
        )
        if not len(recent):
            candidate.reports_little = True
            continue
        reporting = 1.0 if published else selection.reporting(recent.sample(_POSTS_FOR_THE_STARTER))
        candidate.reports_little = reporting < selection.LEAST_REPORTING
        candidate.professionalism = classifier.professionalism(recent) if classifier else reporting
        candidate.activity = selection.activity(recent.times)
    professionalism = np.array([candidate.professionalism for candidate in candidates])
    scores = selection.pa_scores(professionalism, np.array([each.activity for each in candidates]), settings.alpha)
    order = np.argsort(-scores, kind="stable")
    above = selection.above_the_cut(scores[order], professionalism[order], settings.window, settings.k)
    for index, is_above in zip(order, above, strict=True):
        candidates[index].pa, candidates[index].above_the_cut = float(scores[index]), bool(is_above)
    return [candidates[index] for index in order]
