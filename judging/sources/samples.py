"""A sample of ordinary posts from a platform's stream: what news training sets the experts' posts against."""

import time
from collections.abc import Collection

from judging.sources.connections import keyless_client, open_stream, wake
from judging.sources.storage import store_fetched
from twitrank.platforms.records import PostRecord
from twitrank.text.languages import guess_language


def sample_posts(platform: str, languages: Collection[str], most: int, seconds: float) -> int:
    """Listen for this long, or until there are enough, and return how many posts were stored."""
    sample: dict[str, PostRecord] = {}
    deadline = time.monotonic() + seconds
    with open_stream(platform) as stream:
        while len(sample) < most and time.monotonic() < deadline:
            for record in stream.read(min(seconds, 0.5)):
                if not isinstance(record, PostRecord):
                    sample.pop(record.id, None)
                # An app declares its user's usual language, whatever this post is in, so the text must agree.
                elif guess_language(record.text, record.language) == guess_language(record.text) in languages:
                    sample[record.id] = record
    with keyless_client(platform) as client:
        stored = len(store_fetched(client.with_profiles(list(sample.values())[:most])))
    wake(platform)
    return stored
