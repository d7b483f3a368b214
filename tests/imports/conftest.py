import io

import pytest

from judging.imports.dispatch import Choices, import_path
from tests.factories import make_record
from twitrank.core.progress import Progress
from twitrank.posts.store import store


@pytest.fixture
def ten_posts():
    """Their ids are 0 to 9. Post 9 is a copy of post 8."""
    store([make_record(f"Report {min(number, 8)} of the flood", id=str(number)) for number in range(10)])


@pytest.fixture
def load(tmp_path):
    """Imports a text as a file, and returns the import."""

    def load(text, progress=None, **choices):
        (tmp_path / "file").write_text(text, encoding="utf-8", newline="")
        return import_path(tmp_path / "file", progress or Progress(), Choices(**choices))

    return load


@pytest.fixture
def exported():
    def exported(write, **options):
        out = io.StringIO(newline="")
        write(out, Progress(), **options)
        return out.getvalue()

    return exported
