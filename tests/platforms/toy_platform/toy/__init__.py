"""A made-up platform, whole in one folder. Its ids may be written with a leading "#"."""

from decimal import Decimal

from twitrank.platforms.capabilities import Api, Endpoint, KeyField, Platform, StreamApi
from twitrank.platforms.costs import Prices
from twitrank.platforms.formats import Formats, Layout

from .client import ToyClient, open_stream

_EXPORT = Layout("Toy export", "squeak squeaker", "toy", {"id": "number", "text": "squeak", "author": "squeaker"})

PLATFORM = Platform(
    name="toy",
    label="Toy",
    other_names=("toybox",),
    post_address=lambda post_id: f"https://toy.example/squeaks/{post_id}",
    account_address=lambda handle, account_id: f"https://toy.example/{handle}",
    canonical_id=lambda post_id: post_id.removeprefix("#"),
    formats=lambda: Formats(layouts=[_EXPORT]),
    formats_help="its export of squeaks.",
    api=Api(
        url=Endpoint("TOY_URL", ""),
        client=ToyClient,
        key_fields=[KeyField("password", "Toy password", required=True)],
        keys_needed_for="everything",
        prices=Prices(post=Decimal("0.02"), user=Decimal(0)),
        stream=StreamApi(Endpoint("TOY_STREAM_URL", ""), open_stream),
    ),
)
