"""How commands name a project."""

from argparse import _ActionsContainer

from judging.projects.models import Project
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.text.unicode import clean_text, normalize

_NAMES_LISTED = 20


def add_project_option(parser: _ActionsContainer, help: str = "Without it, the site's first project.") -> None:
    parser.add_argument("--project", metavar="NAME", help=help)


def project_named(name: str | None) -> Project:
    """What `--project NAME` means. Without the option it is the site's first project."""
    first = Project.first()
    if name is None:
        return first
    if project := find_project(name):
        return project
    names = ", ".join(f"“{each}”" for each in Project.objects.order_by("pk")[:_NAMES_LISTED])
    raise UserError(gettext("There is no project “{text}”. The site has {names}.", text=clean_text(name), names=names))


def find_project(name: str) -> Project | None:
    """Compared in Python, since SQLite knows the case of ASCII letters alone."""
    return next((project for project in Project.objects.all() if _folded(project.name) == _folded(name)), None)


def _folded(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())
