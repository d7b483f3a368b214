"""The admin's list of people and invitations."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from twitrank.errors import UserError
from twitrank.people.access import Role, current_user, requires
from twitrank.people.forms import InvitationForm, RoleForm
from twitrank.people.membership import change_membership, password_link
from twitrank.people.models import Invitation, User


@requires(Role.ADMIN)
def roster(request: HttpRequest) -> HttpResponse:
    invitation = Invitation(invited_by=current_user(request), role=Role.EDITOR)
    form = InvitationForm(request.POST or None, instance=invitation)
    if form.is_valid():
        return _show_link(
            request, invitation.issue_link(), f"Invitation for a new {Role(invitation.role).label.lower()}"
        )
    context = {
        "form": form,
        "people": User.objects.order_by("-is_active", "-role", "username"),
        "invitations": Invitation.objects.open().filter(signs_in=False).select_related("user").order_by("pk"),
        "roles": Role.choices,
    }
    return render(request, "people/roster.html", context)


@requires(Role.ADMIN)
@require_POST
def change(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    form = RoleForm(request.POST)
    stays = "remove" not in request.POST
    try:
        change_membership(person, role=form.cleaned_data["role"] if form.is_valid() else person.role, is_active=stays)
    except UserError as error:
        messages.error(request, str(error))
    else:
        now = f"now has the role {person.get_role_display().lower()}" if stays else "was removed; their grades stay"
        messages.success(request, f"{person} {now}.")
    return redirect("people:roster" if person != request.user or person.is_admin else "/")


@requires(Role.ADMIN)
@require_POST
def reset_password(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    return _show_link(request, password_link(person, by=current_user(request)), f"New password for {person}")


@requires(Role.ADMIN)
@require_POST
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(Invitation, pk=pk).delete()
    messages.success(request, "The link no longer works.")
    return redirect("people:roster")


def _show_link(request: HttpRequest, link: str, title: str) -> HttpResponse:
    return render(request, "people/link.html", {"link": link, "title": title, "days": Invitation.LIFETIME.days})
