"""Who is on the site, and in which role."""

from itertools import chain, count

from axes.utils import reset as lift_lockout
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.db import transaction
from django.db.models import QuerySet

from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.people.models import AccessToken, Invitation, Role, User
from twitrank.people.sessions import end_stale_sessions


def first_admin_link() -> str | None:
    """A new one-time link for the first admin, for as long as no admin can sign in with a password."""
    Invitation.objects.filter(signs_in=True).delete()
    return Invitation(role=Role.ADMIN, signs_in=True).issue_link() if needs_first_admin() else None


def needs_first_admin() -> bool:
    return not _admins().exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists()


def first_admin() -> User:
    """Made only when the link is opened, so that until then the name is free for `twitrank user add`."""
    if admin := _admins().filter(password__startswith=UNUSABLE_PASSWORD_PREFIX).order_by("pk").first():
        return admin
    names = chain(["admin"], (f"admin{number}" for number in count(2)))
    name = next(name for name in names if not User.objects.filter(username__iexact=name).exists())
    return User.objects.create(username=name, role=Role.ADMIN, password=make_password(None))


def _admins() -> QuerySet[User]:
    return User.objects.filter(role=Role.ADMIN, is_active=True)


def password_link(user: User, by: User | None = None) -> str:
    """A one-time link on which a person chooses a new password. It also ends a lock-out."""
    if not user.is_active:
        raise UserError(gettext("{user} was removed from the site. Bring them back first.", user=user))
    lift_lockout(username=user.username.casefold())
    Invitation.objects.filter(user=user).delete()
    return Invitation(user=user, invited_by=by).issue_link()


def save_password(user: User) -> None:
    """Only the password: hashing is slow, and a whole row would undo a demotion or removal made meanwhile."""
    user.save(update_fields=["password"])


@transaction.atomic
def issue_token(token: AccessToken) -> str:
    """The lock makes this come before a removal or a new password, which then revokes it, or fail."""
    owner = User.objects.filter(pk=token.user_id, password=token.user.password, is_active=True)
    if not owner.select_for_update().exists():
        raise UserError(gettext("You have been signed out. Sign in again."))
    return token.issue()


def lock_admins() -> list[User]:
    """Changes of membership take turns by this, or two admins could remove each other."""
    return list(_admins().order_by("pk").select_for_update())


@transaction.atomic
def change_membership(user: User, *, role: int, is_active: bool) -> None:
    admins = lock_admins()
    if not (role == Role.ADMIN and is_active):
        if admins == [user]:
            raise UserError(gettext("{user} is the only admin. Make somebody else an admin first.", user=user))
        # Links that an admin made must not let them back in.
        Invitation.objects.filter(invited_by=user).delete()
    if not user.is_active:
        end_stale_sessions()  # a sign-in may have been under way as they were removed
    user.role, user.is_active = role, is_active
    user.save(update_fields=["role", "is_active"])
    if not is_active:
        user.revoke_tokens_and_links()
        end_stale_sessions()
