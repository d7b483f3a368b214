"""A person's own password and tokens."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from twitrank.people.access import Role, current_user, requires
from twitrank.people.forms import TokenForm
from twitrank.people.membership import save_password
from twitrank.people.models import AccessToken


@requires(Role.READER)
def account(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    wants_token = "label" in request.POST

    password_form_class = PasswordChangeForm if user.has_usable_password() else SetPasswordForm
    password_form = password_form_class(user, None if wants_token else request.POST or None)
    if password_form.is_valid():
        save_password(password_form.save(commit=False))
        update_session_auth_hash(request, user)
        messages.success(request, f"Your password is set. Sign in with it and the name {user}.")
        return redirect("people:account")

    token_form = TokenForm(request.POST if wants_token else None, instance=AccessToken(user=user))
    new_token = token_form.instance.issue() if token_form.is_valid() else ""
    context = {
        "password_form": password_form,
        "token_form": TokenForm() if new_token else token_form,
        "new_token": new_token,
        "tokens": user.tokens.order_by("pk"),
        "feed_address": f"{settings.BASE_URL}/news/feed.atom?token={new_token}",
    }
    return render(request, "people/account.html", context)


@requires(Role.READER)
@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(current_user(request).tokens, pk=pk).delete()
    messages.success(request, "The token no longer works.")
    return redirect("people:account")
