"""The admin's list of people, invitations and tokens."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.people.access import Role, current_user, requires
from twitrank.people.forms import InvitationForm, RoleForm
from twitrank.people.membership import change_membership, lock_admins, password_link
from twitrank.people.models import AccessToken, Invitation, User
from twitrank.people.views import shown_once


@requires(Role.ADMIN)
@never_cache
def roster(request: HttpRequest) -> HttpResponse:
    invitation = Invitation(invited_by=current_user(request), role=Role.EDITOR)
    form = InvitationForm(request.POST or None, instance=invitation)
    if form.is_valid():
        title = gettext("Invitation for a new {label}", label=str(Role(invitation.role).label).lower())
        return _show_link(request, invitation.issue_link(), title)
    context = {
        "form": form,
        "new_link": shown_once.take(request, "new_link"),
        "link_days": Invitation.LIFETIME.days,
        "people": User.objects.order_by("-is_active", "-role", "username"),
        "invitations": Invitation.objects.open().filter(signs_in=False).select_related("user").order_by("pk"),
        "tokens": AccessToken.objects.select_related("user").order_by("user__username", "pk"),
        "roles": Role.choices,
    }
    return render(request, "people/roster.html", context)


@requires(Role.ADMIN)
@require_POST
def change(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        person = _change(request, pk)
    except UserError as error:
        messages.error(request, str(error))
        return redirect("people:roster")
    if person.is_active:
        messages.success(
            request,
            gettext("{person} now has the role {role}.", person=person, role=str(person.get_role_display()).lower()),
        )
    else:
        messages.success(request, gettext("{person} was removed; their grades stay.", person=person))
    return redirect("people:roster" if person != request.user or (person.is_admin and person.is_active) else "/")


@transaction.atomic
def _change(request: HttpRequest, pk: int) -> User:
    lock_admins()
    person = _as_shown(request, pk)
    if not person.is_active and "bring_back" not in request.POST:
        raise UserError(gettext("{person} has been removed. Nothing was changed.", person=person))
    form = RoleForm(request.POST)
    role = form.cleaned_data["role"] if form.is_valid() else person.role
    change_membership(person, role=role, is_active="remove" not in request.POST)
    return person


@requires(Role.ADMIN)
@require_POST
def reset_password(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        person = _as_shown(request, pk)
        return _show_link(
            request,
            password_link(person, by=current_user(request)),
            gettext("New password for {person}", person=person),
        )
    except UserError as error:
        messages.error(request, str(error))
        return redirect("people:roster")


@requires(Role.ADMIN)
@require_POST
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    if Invitation(pk=pk).use_up():
        messages.success(request, gettext("The link no longer works."))
    else:
        messages.warning(
            request, gettext("That link was gone already. It may have been used: check the list of people.")
        )
    return redirect("people:roster")


@requires(Role.ADMIN)
@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    if AccessToken.objects.filter(pk=pk).revoke():
        messages.success(request, gettext("The token no longer works."))
    else:
        messages.warning(request, gettext("That token was gone already."))
    return redirect("people:roster")


def _as_shown(request: HttpRequest, pk: int) -> User:
    """The person, unless the page that the admin acted on shows somebody else, or shows them as they no longer are."""
    person = get_object_or_404(User, pk=pk)
    if request.POST.get("shown", person.membership) != person.membership:
        raise UserError(
            gettext("That page was out of date, so nothing was changed. See {person} below.", person=person)
        )
    return person


def _show_link(request: HttpRequest, link: str, title: str) -> HttpResponse:
    shown_once.put(request, "new_link", {"address": link, "title": title})
    return redirect("people:roster")
