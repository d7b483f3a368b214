from tests.relevance.conftest import twitrank  # noqa: F401
