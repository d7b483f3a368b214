import sys
from getpass import getpass
from typing import Any

from django.core.management.base import CommandParser

from twitrank.core import commands
from twitrank.core.errors import UserError
from twitrank.people.forms import JoinForm
from twitrank.people.membership import change_membership, password_link
from twitrank.people.models import Role, User

ROLES = {role.label.lower(): role for role in Role}


class Command(commands.Command):
    help = "Add a person, change a role, or let somebody who is locked out back in."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="Prompts for the password, or reads it from a pipe.")
        role = actions.add_parser("role", help="Change a role, and bring back a person who was removed.")
        link = actions.add_parser("link", help="Print a one-time link that sets a new password, and end a lock-out.")
        for action in (add, role, link):
            action.add_argument("name")
        add.add_argument("--role", choices=ROLES, default="reader")
        role.add_argument("role", choices=ROLES)
        actions.add_parser("list", help="Print everybody's name and role.")

    def handle(self, *args: Any, action: str, name: str = "", role: str = "", **options: Any) -> None:
        if action == "add":
            self._add(name, ROLES[role])
        elif action == "role":
            change_membership(self._find(name), role=ROLES[role], is_active=True)
            self.progress.log(f"{name} now has the role {role}.")
        elif action == "link":
            self.stdout.write(password_link(self._find(name)))
        else:
            for user in User.objects.order_by("username"):
                self.stdout.write(f"{user}\t{user.get_role_display().lower() if user.is_active else 'removed'}")

    def _add(self, name: str, role: Role) -> None:
        if sys.stdin.isatty():
            password, again = getpass("Password: "), getpass("Again: ")
        else:
            password = again = sys.stdin.readline().rstrip("\r\n")
        if not password:
            raise UserError("No password was given. Type one at the prompt, or pipe it in.")
        form = JoinForm({"username": name, "password1": password, "password2": again}, instance=User(role=role))
        if not form.is_valid():
            raise UserError(" ".join(dict.fromkeys(str(cause) for causes in form.errors.values() for cause in causes)))
        self.progress.log(f"Added {form.save()} as {role.label.lower()}.")

    def _find(self, name: str) -> User:
        if user := User.objects.filter(username__iexact=name).first():
            return user
        raise UserError(f"Nobody is called {name!r}. `twitrank user list` shows the names.")
