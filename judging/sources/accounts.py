"""Finding accounts on a platform and fetching their timelines: what news training chooses its experts from."""

from collections.abc import Sequence

from judging.sources.connections import connected, wake
from judging.sources.fetches import fetch_timelines
from judging.sources.follows import follow_account
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.platforms.records import AccountRecord
from twitrank.posts.models import Account
from twitrank.posts.store import store


def handles_in(text: str) -> list[str]:
    """Text that begins with @ is a list of handles. Anything else is words to search for."""
    if not text.lstrip().startswith("@"):
        return []
    return list(dict.fromkeys(filter(None, (word.lstrip("@") for word in text.replace(",", " ").split()))))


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
        raise UserError(f"{client.label} has no public account for “{text}”.")
    found = {profile.handle.lower() for profile in profiles}
    for handle in handles:
        if not any(each == handle.lower() or each.startswith(f"{handle.lower()}@") for each in found):
            progress.log(f"Not found, or not public: @{handle}")
    accounts = save_accounts(profiles)
    fetch_timelines(accounts, posts_each)
    if follow:
        for account in accounts:
            follow_account(account)
        wake(platform)
    for account in accounts:
        progress.log(f"@{account.handle}: {account.name}")
    return f"Found {len(accounts)} on {client.label}. Their posts are on the way: see Sources, Accounts."
