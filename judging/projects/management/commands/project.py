from typing import Any

from django.core.management.base import CommandParser

from judging.projects import lifecycle
from judging.projects.membership import site_editors
from judging.projects.models import Project
from judging.projects.naming import project_named
from twitrank.core import commands
from twitrank.core.errors import UserError
from twitrank.people.models import User
from twitrank.text.unicode import clean_text


class Command(commands.Command):
    help = "Add, list and archive projects, which keep several studies apart."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="Start a project.")
        join = actions.add_parser("join", help="Make editors members of a project.")
        archive = actions.add_parser("archive", help="End a project's grading, and keep its grades.")
        actions.add_parser("list", help="Show the projects.")
        for each in (add, join, archive):
            each.add_argument("name", metavar="NAME")
        add.add_argument(
            "--asks", choices=Project.Asks.values, default=Project.Asks.RELEVANCE, help="What its editors are asked."
        )
        add.add_argument("--member", dest="editors", action="append", default=[], metavar="EDITOR", help="Repeatable.")
        add.add_argument("--trains-ranker", action="store_true", help="Its grades train the site's ranker.")
        join.add_argument("editors", nargs="+", metavar="EDITOR")

    def handle(self, *args: Any, action: str, name: str = "", **options: Any) -> None:
        editors = [_editor(username) for username in options.get("editors", ())]
        if action == "add":
            project = lifecycle.add_project(name, options["asks"], editors, trains_ranker=options["trains_ranker"])
            self.stdout.write(f"Added the project “{project}”.")
            if (first := Project.first()).open_to_all:
                self.progress.log(f"Every editor still works in “{first}”. Choose its members under Grades, Settings.")
        elif action == "join":
            project = project_named(name)
            project.members.add(*editors)
            self.stdout.write(f"The members of “{project}” are: {_members(project)}.")
        elif action == "archive":
            project = project_named(name)
            lifecycle.archive(project)
            self.stdout.write(f"Archived “{project}”.")
        else:
            Project.first()
            for project in Project.objects.order_by("pk"):
                self.stdout.write(_line(project))


def _editor(name: str) -> User:
    if editor := site_editors().filter(username__iexact=clean_text(name)).first():
        return editor
    raise UserError(f"There is no editor “{clean_text(name)}”. `twitrank user list` shows who there is.")


def _members(project: Project) -> str:
    members = site_editors().filter(projects=project)
    return "every editor" if project.open_to_all else ", ".join(map(str, members)) or "admins only"


def _line(project: Project) -> str:
    states = {"trains the ranker": project.trains_ranker, "archived": project.archived_at}
    state = ", ".join(name for name, holds in states.items() if holds)
    return "\t".join(map(str, (project, project.asks, project.queries.count(), _members(project), state)))
