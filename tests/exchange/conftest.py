from tests.imports.conftest import exported, load, ten_posts  # noqa: F401
