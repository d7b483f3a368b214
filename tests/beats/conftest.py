from tests.news.newsroom import newsroom_fixture  # noqa: F401
