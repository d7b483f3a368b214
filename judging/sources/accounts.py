"""Finding accounts on a platform and fetching their timelines: what news training chooses its experts from."""

import re
from collections.abc import Sequence

from judging.sources.connections import connected, wake
from judging.sources.fetches import fetch_timelines
from judging.sources.follows import follow_account
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.platforms.records import AccountRecord
from twitrank.posts.models import Account
from twitrank.posts.store import store

_PROFILE_ADDRESS = re.compile(r"(?:https?://)?(?P<host>[\w-]+(?:\.[\w-]+)+)/(?:profile/)?(?P<at>@)?(?P<name>[\w.:@-]+)")


def handles_in(text: str) -> list[str]:
    """Text that begins with @ or a profile's address is a list of accounts. Anything else is words to search for."""
    words = text.replace(",", " ").split()
    if not (words and (words[0].startswith("@") or _PROFILE_ADDRESS.match(words[0]))):
        return []
    return list(dict.fromkeys(filter(None, map(_handle, words))))


def _handle(word: str) -> str:
    if not (address := _PROFILE_ADDRESS.match(word)):
        return word.lstrip("@")
    needs_its_server = address["at"] and "@" not in address["name"]
    return f"{address['name']}@{address['host']}" if needs_its_server else address["name"]


def save_accounts(profiles: Sequence[AccountRecord]) -> list[Account]:
    store(profiles)
    wanted = {(profile.platform, profile.id) for profile in profiles}
    stored = Account.objects.filter(source_id__in=[profile.id for profile in profiles]).order_by("pk")
    return [account for account in stored if (account.platform, account.source_id) in wanted]


def collect_accounts(progress: Progress, platform: str, text: str, most: int, posts_each: int, follow: bool) -> str:
    """A job."""
    handles = handles_in(text)
    with connected(platform) as client:
        profiles = client.look_up(handles) if handles else client.find_accounts(text, most)
    if not profiles:
        raise UserError(gettext("{label} has no public account for “{text}”.", label=client.label, text=text))
    found = {name.lower() for profile in profiles for name in (profile.handle, profile.id)}
    for handle in handles:
        if not any(each == handle.lower() or each.startswith(f"{handle.lower()}@") for each in found):
            progress.log(gettext("Not found, or not public: @{handle}", handle=handle))
    accounts = save_accounts(profiles)
    fetch_timelines(accounts, posts_each)
    if follow:
        for account in accounts:
            follow_account(account)
        wake(platform)
    for account in accounts:
        progress.log(f"@{account.handle}: {account.name}")
    return gettext(
        "Found {count} on {label}. Their posts are on the way: see Platforms, Accounts.",
        count=len(accounts),
        label=client.label,
    )
