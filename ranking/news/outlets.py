"""Which accounts are news outlets, for readers. It needs no trained model."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from ranking.news.methods.profiles import is_parody, mentions_news
from ranking.news.models import ExpertSettings, Story
from twitrank.platforms.registry import all_platforms, platform_for
from twitrank.posts.models import Account

_STORIES_OF_AN_OUTLET = 20  # that it leads: some outlets' profiles never mention news
_WIDELY_FOLLOWED = 100_000
_PROFILE = ("pk", "platform", "handle", "handle_key", "name", "description", "verified", "verification")


def outlets_among(accounts: QuerySet[Account]) -> set[int]:
    """Those that an admin pinned, and the verified and followed ones that say that they bring news, or often do.

    A parody or a banned account is never one.
    """
    settings = ExpertSettings.current()
    keywords = settings.keyword_list
    proven_by_handle = [platform.name for platform in all_platforms() if platform.handle_proves_identity]
    may_be_verified = Q(verified=True) | Q(platform__in=proven_by_handle)
    followed = Q(followers__gte=settings.fewest_followers) | Q(followers=None)
    candidates = accounts.filter(Q(expert_choice__pinned=True) | Q(may_be_verified, followed, expert_choice=None))
    prolific = Exists(Story.objects.filter(account_key=OuterRef("pk"))[_STORIES_OF_AN_OUTLET - 1 :])
    rows = candidates.annotate(prolific=prolific).values_list(*_PROFILE, "expert_choice__pinned", "prolific")
    return {
        key
        for key, platform, handle, handle_key, name, description, verified, verification, pinned, is_prolific in rows
        if pinned
        or (
            (verified or _handle_proves_identity(platform, handle_key))
            and (is_prolific or mentions_news(f"{name} {handle}", f"{description} {verification}", keywords))
            and not is_parody(name, description)
        )
    }


def is_widely_followed(followers: int | None) -> bool:
    """Such an account has a name to lose. Many files of posts say nothing else of their authors."""
    return (followers or 0) >= _WIDELY_FOLLOWED


def _handle_proves_identity(platform: str, handle: str) -> bool:
    proves = platform_for(platform).handle_proves_identity
    return bool(proves and proves(handle))
