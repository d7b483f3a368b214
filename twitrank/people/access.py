"""Every view states who may call it with one of these decorators; a test fails on any that does not."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import patch_cache_control
from django_htmx.http import HttpResponseClientRefresh

from twitrank.core.responses import problem, wants_json
from twitrank.core.restore_fence import restore_fence
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.people.models import AccessToken, Role, User
from twitrank.people.preferences import apply_preferences

__all__ = [gettext_lazy("Role"), "anyone", "current_user", "reader_data", "reader_of", "reader_page", "requires"]

View = Callable[..., HttpResponseBase]

_FOR_OTHERS = {
    Role.EDITOR: gettext_lazy("This is for editors. An admin can change your role."),
    Role.ADMIN: gettext_lazy("This is for admins. An admin can change your role."),
}


def current_user(request: HttpRequest) -> User:
    """The signed-in person, in a view behind `requires`."""
    return cast(User, request.user)


def _guard(
    rule: str, role: Role, lets_in: Callable[[HttpRequest], bool], *, data: bool = False
) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if rule != "anyone" and request.user.is_authenticated:
                apply_preferences(current_user(request))
            if not lets_in(request):
                if not request.user.is_authenticated:
                    return _ask_to_sign_in(request, data)
                if current_user(request).role < role:
                    raise PermissionDenied(_FOR_OTHERS[role])
            response = view(request, *args, **kwargs)
            if not response.has_header("Cache-Control"):
                patch_cache_control(response, private=True, no_cache=True)
            return response

        guarded.access_rule = rule  # type: ignore[attr-defined]
        # A restore may change who the caller is. What anyone may call must answer without a database too.
        return guarded if rule == "anyone" else restore_fence()(guarded)

    return decorate


def _ask_to_sign_in(request: HttpRequest, data: bool) -> HttpResponseBase:
    if data or wants_json(request):
        cause = gettext("Sign in, or send a token from your account page.") if data else gettext("Sign in first.")
        response = problem(request, 401, gettext("Sign in first"), cause)
        response["WWW-Authenticate"] = "Bearer"
        return response
    if request.headers.get("HX-Request"):
        return HttpResponseClientRefresh()  # or the sign-in page would be swapped into a corner of this one
    return redirect_to_login(request.get_full_path())


def reader_of(request: HttpRequest) -> User | None:
    """Whose private things a request may read: the signed-in person's, or else its token's owner's."""
    return current_user(request) if request.user.is_authenticated else _token_owner(request)


def _token_owner(request: HttpRequest) -> User | None:
    scheme, _, bearer = request.headers.get("Authorization", "").partition(" ")
    token = bearer.strip() if scheme.lower() == "bearer" else request.GET.get("token", "")
    return User.objects.filter(tokens__digest=AccessToken.digest_of(token), is_active=True).first() if token else None


def requires(role: Role) -> Callable[[View], View]:
    return _guard(role.label.lower(), role, lambda request: False)


anyone = _guard("anyone", Role.READER, lambda request: True)
reader_page = _guard("reader page", Role.READER, lambda request: settings.PUBLIC)
reader_data = _guard(
    "reader data", Role.READER, lambda request: settings.PUBLIC or _token_owner(request) is not None, data=True
)
