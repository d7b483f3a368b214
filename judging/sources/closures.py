"""What follows from a stream's word that an account has closed."""

from collections.abc import Sequence

from django.utils import timezone

from judging.sources import fetches
from judging.sources.models import Fetch, Recheck
from twitrank.core.sql import KEYS_A_QUERY, chunks
from twitrank.core.translation import gettext
from twitrank.platforms.client import ClosedAccount
from twitrank.platforms.records import Deletion
from twitrank.posts.erasure import follow_deletions
from twitrank.posts.models import Account, Post


def follow_closures(platform: str, closures: Sequence[ClosedAccount]) -> int:
    """Returns how many of the accounts are known here.

    A deleted account's posts are erased. One that may come back has its posts read again, as for any absent post.
    """
    for_good = {closure.id: closure.for_good for closure in closures}
    accounts = list(Account.objects.filter(platform=platform, source_id__in=for_good))
    for account in accounts:
        posts = Post.objects.filter(account=account, deleted=False)
        if for_good[account.source_id]:
            for ids in chunks(list(posts.values_list("source_id", flat=True)), KEYS_A_QUERY):
                follow_deletions([Deletion(platform, post_id) for post_id in ids])
            fetches.stop(Fetch.objects.filter(account=account), gettext("The account was deleted or taken down."))
        else:
            Recheck.objects.filter(post__in=posts, missed=False).update(due_at=timezone.now())
    return len(accounts)
