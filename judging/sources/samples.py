"""A sample of ordinary posts from Bluesky's stream: what news training sets the experts' posts against."""

import time
from collections.abc import Collection

from judging.sources.connections import bluesky_stream, public_bluesky, wake
from judging.sources.storage import keep
from twitrank.platforms.records import PostRecord
from twitrank.text.languages import guess_language


def sample_posts(languages: Collection[str], most: int, seconds: float) -> int:
    """Listen for this long, or until there are enough, and return how many posts were stored."""
    sample: dict[str, PostRecord] = {}
    deadline = time.monotonic() + seconds
    with bluesky_stream(None) as stream:
        while len(sample) < most and time.monotonic() < deadline:
            for record in stream.read(min(seconds, 0.5)):
                if not isinstance(record, PostRecord):
                    sample.pop(record.id, None)
                # An app declares its user's usual language, whatever this post is in, so the text must agree.
                elif guess_language(record.text, record.language) == guess_language(record.text) in languages:
                    sample[record.id] = record
    with public_bluesky() as client:
        stored = len(keep(client.with_profiles(list(sample.values())[:most])))
    wake("bluesky")
    return stored
