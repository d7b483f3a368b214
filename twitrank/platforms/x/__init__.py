from decimal import Decimal
from typing import TYPE_CHECKING

from twitrank.core.translation import gettext_lazy
from twitrank.platforms.capabilities import Api, Endpoint, KeyField, Platform, TermsOfUse
from twitrank.platforms.costs import Prices
from twitrank.platforms.x import addresses, ids

if TYPE_CHECKING:
    from twitrank.platforms.client import Access, Client
    from twitrank.platforms.formats import Formats


def _client(access: "Access") -> "Client":
    from twitrank.platforms.x.client import XClient

    return XClient(access)


def _formats() -> "Formats":
    from twitrank.platforms.x.formats import FORMATS

    return FORMATS


_TERMS = TermsOfUse(
    {
        gettext_lazy("Training"): gettext_lazy(
            "X's Developer Guidelines prohibit training any machine-learning model on its data. TwitRank's ranker"
            " and news detector are such models, and learn from stored posts. Get X's permission first."
        ),
        gettext_lazy("Sharing"): gettext_lazy(
            "Give others post ids only. Whole posts may be exported by hand, up to 500 for each person a day."
            " That bears on exports, backups and a public site."
        ),
        gettext_lazy("Deletions"): gettext_lazy(
            "Stored posts must follow deletions, edits and protection, within a day of a request."
        ),
        gettext_lazy("Subjects"): gettext_lazy("Monitoring sensitive events, such as protests, is not allowed."),
    },
    gettext_lazy("A summary of the terms of August 2026, and not legal advice."),
)

PLATFORM = Platform(
    name="x",
    label="X",
    other_names=("twitter", "twittercom", "xcom", "xtwitter", "twitterx", "推特"),
    position=0,
    post_address=addresses.post_address,
    account_address=addresses.account_address,
    post_link=addresses.POST_LINK,
    time_of_id=ids.time_of_id,
    formats=_formats,
    formats_help=gettext_lazy("API v1.1 and v2 JSON, the web app’s replies, and your account’s archive."),
    api=Api(
        url=Endpoint("X_API_URL", "https://api.x.com"),
        client=_client,
        key_fields=(
            KeyField("bearer_token", gettext_lazy("Bearer token"), required=True),
            KeyField(
                "consumer_key",
                gettext_lazy("API key"),
                gettext_lazy("Optional, like the three below. X may want all four to find accounts."),
            ),
            KeyField("consumer_secret", gettext_lazy("API key secret")),
            KeyField("access_token", gettext_lazy("Access token")),
            KeyField("access_token_secret", gettext_lazy("Access token secret")),
        ),
        keys_needed_for="everything",
        prices=Prices(post=Decimal("0.005"), user=Decimal("0.010")),
        terms=_TERMS,
    ),
)
