from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils import translation
from django.views.decorators.cache import cache_control
from django.views.i18n import JavaScriptCatalog

from twitrank.people.access import anyone

_catalog = JavaScriptCatalog.as_view()


@anyone
@cache_control(max_age=settings.WHITENOISE_MAX_AGE)
def script_catalog(request: HttpRequest, language: str) -> HttpResponseBase:
    """The scripts' messages. The language is in the address, so that browsers can keep it as they do the scripts."""
    if language not in dict(settings.LANGUAGES):
        raise Http404
    with translation.override(language):
        return _catalog(request)
