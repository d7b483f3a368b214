"""A request's language and time zone: the person's choice, or else the browser's language and the site's zone."""

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.middleware.locale import LocaleMiddleware
from django.utils import timezone, translation

from twitrank.people.models import User


class PreferencesMiddleware(LocaleMiddleware):
    """Reads no person, since error pages must work without the database. A view's access rule applies their choice."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        response = super().process_response(request, response)
        translation.deactivate()
        timezone.deactivate()
        return response


def apply_preferences(user: User) -> None:
    if user.language:
        translation.activate(user.language)
    if user.time_zone:
        timezone.activate(user.time_zone)


def language_of(user: User | None) -> str:
    """For a message that is written while its reader is away."""
    return (user and user.language) or settings.LANGUAGE_CODE
