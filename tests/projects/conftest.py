import pytest

from judging.projects.lifecycle import add_project
from judging.projects.models import Project


@pytest.fixture
def study(editor):
    """A second project, of which `editor` is a member."""
    return add_project("Floods", members=[editor])


@pytest.fixture
def labelling(editor):
    return add_project("Labels", Project.Asks.NEWS, [editor])
