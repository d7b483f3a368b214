from tests.fake_platforms.fixtures import fake_bluesky, fake_mastodon, fake_x, no_search_lag  # noqa: F401
