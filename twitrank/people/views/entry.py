"""The ways in and out."""

from django.contrib import auth, messages
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.views import LoginView, LogoutView
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from twitrank.core.responses import problem
from twitrank.core.translation import gettext
from twitrank.people.access import anyone
from twitrank.people.forms import JoinForm, SignInForm
from twitrank.people.membership import first_admin, needs_first_admin, save_password
from twitrank.people.models import NAME_TAKEN, Invitation, Role, User

sign_in = anyone(LoginView.as_view(template_name="people/sign_in.html", authentication_form=SignInForm))
sign_out = anyone(LogoutView.as_view())


@anyone
@require_GET
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    invitation = _open_invitation(token, signs_in=True)
    if not (invitation and invitation.use_up() and needs_first_admin()):
        return _spent(
            request, gettext("`twitrank serve` prints a new one each time, until an admin has chosen a password.")
        )
    return _admit(request, first_admin())


@anyone
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = _open_invitation(token, signs_in=False)
    if not invitation:
        return _spent(request, gettext("Ask an admin for a new one."))
    data = request.POST or None
    form = (
        SetPasswordForm(invitation.user, data)
        if invitation.user
        else JoinForm(data, instance=User(role=invitation.role))
    )
    if form.is_valid():
        user = form.save(commit=False)  # hashing is slow, so it is done before the write lock is taken
        try:
            saved = _redeem(invitation, user)
        except IntegrityError:
            form.add_error("username", NAME_TAKEN)
        else:
            if not saved:
                return _spent(request, gettext("Ask an admin for a new one."))
            messages.success(request, gettext("You are signed in as {user}.", user=user))
            return _admit(request, user)
    return render(request, "people/join.html", {"form": form, "invitation": invitation})


@transaction.atomic
def _redeem(invitation: Invitation, user: User) -> bool:
    if not invitation.use_up():
        return False
    if invitation.user:
        save_password(user)
    else:
        user.save()
    return True


def _open_invitation(token: str, *, signs_in: bool) -> Invitation | None:
    return Invitation.objects.open().filter(digest=Invitation.digest_of(token), signs_in=signs_in).first()


def _spent(request: HttpRequest, remedy: str) -> HttpResponse:
    return problem(
        request,
        410,
        gettext("This link no longer works"),
        gettext("It has been used, or has expired. {remedy}", remedy=remedy),
    )


def _admit(request: HttpRequest, user: User) -> HttpResponse:
    auth.login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect("/judge/" if user.role == Role.EDITOR else "/")
