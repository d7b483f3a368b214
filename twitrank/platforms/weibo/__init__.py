from typing import TYPE_CHECKING

from twitrank.core.translation import gettext_lazy
from twitrank.platforms.capabilities import Platform
from twitrank.platforms.weibo import addresses, ids

if TYPE_CHECKING:
    from twitrank.platforms.formats import Formats


def _formats() -> "Formats":
    from twitrank.platforms.weibo.formats import FORMATS

    return FORMATS


PLATFORM = Platform(
    name="weibo",
    label=gettext_lazy("Weibo"),
    other_names=("sinaweibo", "微博", "新浪微博"),
    post_address=addresses.post_address,
    account_address=addresses.account_address,
    canonical_id=ids.canonical_id,
    time_of_id=ids.time_of_id,
    reposts_are_comments=True,
    formats=_formats,
    formats_help=gettext_lazy(
        "the replies of its API and sites, and crawlers’ files. Upload a crawler’s whole folder."
    ),
)
