from typing import TYPE_CHECKING

from twitrank.core.translation import gettext_lazy
from twitrank.platforms.capabilities import Api, Endpoint, KeyField, Platform
from twitrank.platforms.mastodon import addresses

if TYPE_CHECKING:
    from twitrank.platforms.client import Access, Client
    from twitrank.platforms.formats import Formats


def _client(access: "Access") -> "Client":
    from twitrank.platforms.mastodon.client import MastodonClient

    return MastodonClient(access)


def _formats() -> "Formats":
    from twitrank.platforms.mastodon.formats import FORMATS

    return FORMATS


PLATFORM = Platform(
    name="mastodon",
    label="Mastodon",
    post_address=addresses.post_address,
    account_address=addresses.account_address,
    formats=_formats,
    formats_help=gettext_lazy("the JSON of its API, and your account’s archive."),
    api=Api(
        url=Endpoint("MASTODON_URL", "https://mastodon.social"),
        client=_client,
        key_fields=(
            KeyField("server", gettext_lazy("Server"), gettext_lazy("A large server sees more posts."), kind="server"),
            KeyField(
                "access_token",
                gettext_lazy("Access token"),
                gettext_lazy("Optional, with the scope “read”. Saving replaces the old one."),
            ),
        ),
        help_text=gettext_lazy(
            "Hashtags and timelines need no key. A token adds a search of the text of those authors who allow it."
        ),
        add_keys_label=gettext_lazy("Choose the server and token"),
        replace_keys_label=gettext_lazy("Choose the server and token"),
    ),
)
