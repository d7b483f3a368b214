from tests.fake_platforms.fixtures import (  # noqa: F401
    bluesky,
    fake_bluesky,
    fake_mastodon,
    fake_x,
    later,
    mastodon,
    no_search_lag,
    streaming,
    x,
)
