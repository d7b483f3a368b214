from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from twitrank.core.translation import gettext_lazy
from twitrank.platforms.bluesky import addresses
from twitrank.platforms.capabilities import Api, Endpoint, KeyField, Platform, StreamApi

if TYPE_CHECKING:
    from twitrank.platforms.client import Access, Client, PostStream, Subscription
    from twitrank.platforms.formats import Formats


def _client(access: "Access") -> "Client":
    from twitrank.platforms.bluesky.client import BlueskyClient

    return BlueskyClient(access)


def _stream(subscription: "Subscription") -> AbstractContextManager["PostStream"]:
    from twitrank.platforms.bluesky.stream import open_stream

    return open_stream(subscription)


def _formats() -> "Formats":
    from twitrank.platforms.bluesky.formats import FORMATS

    return FORMATS


PLATFORM = Platform(
    name="bluesky",
    label="Bluesky",
    other_names=("bsky",),
    post_address=addresses.post_address,
    account_address=addresses.account_address,
    other_id=addresses.other_uri,
    handle_proves_identity=addresses.is_own_domain,
    formats=_formats,
    formats_help=gettext_lazy("the JSON of its API and of Jetstream."),
    api=Api(
        url=Endpoint("BLUESKY_API_URL", "https://public.api.bsky.app"),
        login_url=Endpoint("BLUESKY_LOGIN_URL", "https://bsky.social"),
        client=_client,
        key_fields=(
            KeyField(
                "handle",
                gettext_lazy("Handle"),
                gettext_lazy("Such as newsroom.bsky.social."),
                required=True,
                kind="handle",
            ),
            KeyField(
                "app_password",
                gettext_lazy("App password"),
                gettext_lazy("Make one in Bluesky's settings. Do not use the main one."),
                required=True,
            ),
            KeyField(
                "server",
                gettext_lazy("Server"),
                gettext_lazy("Only if the account has a server of its own."),
                kind="server",
            ),
        ),
        keys_needed_for="search",
        stream=StreamApi(
            url=Endpoint(
                "BLUESKY_STREAM_URL", "wss://jetstream.us-east.bsky.network/xrpc/network.bsky.jetstream.subscribeEvents"
            ),
            open=_stream,
            account_id_prefix="did:",
            author_of=addresses.did_of,
        ),
        help_text=gettext_lazy(
            "Accounts, timelines and following an event need no key. Searching earlier posts needs a login."
        ),
        add_keys_label=gettext_lazy("Add a login"),
    ),
)
