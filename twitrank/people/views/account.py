"""A person's own password, tokens, language and time zone."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.people.access import Role, current_user, requires
from twitrank.people.forms import PreferencesForm, TokenForm
from twitrank.people.membership import issue_token, save_password
from twitrank.people.models import AccessToken, User
from twitrank.people.views import shown_once


@requires(Role.READER)
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    wants_token = "label" in request.POST

    password_form_class = PasswordChangeForm if user.has_usable_password() else SetPasswordForm
    password_form = password_form_class(user, None if wants_token else request.POST or None)
    if password_form.is_valid():
        if user.tokens.exists():
            messages.warning(
                request, gettext("Your tokens no longer work. Make new ones for your feed readers and scripts.")
            )
        save_password(password_form.save(commit=False))
        update_session_auth_hash(request, user)
        messages.success(request, gettext("Your password is set. Sign in with it and the name {user}.", user=user))
        return redirect("people:account")

    token_form = TokenForm(request.POST if wants_token else None, instance=AccessToken(user=user))
    if token_form.is_valid():
        shown_once.put(request, "new_token", issue_token(token_form.instance))
        return redirect("people:account")

    new_token = shown_once.take(request, "new_token")
    context = {
        "password_form": password_form,
        "token_form": token_form,
        "preferences_form": PreferencesForm(initial={"language": user.language, "time_zone": user.time_zone}),
        "new_token": new_token,
        "tokens": user.tokens.order_by("pk"),
        "feed_address": f"{settings.BASE_URL}/news/feed.atom?token={new_token}",
    }
    return render(request, "people/account.html", context)


@requires(Role.READER)
@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    if not AccessToken.objects.filter(pk=pk, user=current_user(request)).revoke():
        raise Http404
    messages.success(request, gettext("The token no longer works."))
    return redirect("people:account")


@requires(Role.READER)
@require_POST
def save_preferences(request: HttpRequest) -> HttpResponse:
    form = PreferencesForm(request.POST)
    if not form.is_valid():
        raise UserError(gettext("Choose a language and a time zone from the lists."))
    User.objects.filter(pk=current_user(request).pk).update(**form.cleaned_data)
    with translation.override(form.cleaned_data["language"] or translation.get_language_from_request(request)):
        messages.success(request, gettext("Your language and time zone are saved."))
    return redirect("people:account")
