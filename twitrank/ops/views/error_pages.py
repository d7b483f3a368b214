import logging
import sys
from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse

from twitrank.core.errors import UserError
from twitrank.core.failures import (
    DamagedDatabase,
    SiteRestored,
    is_damage,
    is_disk_full,
    is_outage,
    is_unstorable,
    plain_cause,
)
from twitrank.core.responses import problem
from twitrank.core.translation import gettext
from twitrank.ops.integrity import monitor

logger = logging.getLogger(__name__)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    cause = gettext("The request was malformed, or larger than this site accepts.")
    if isinstance(exception, DisallowedHost):
        cause = gettext("This site does not know itself by this address. Its admin can set it in TWITRANK_BASE_URL.")
    return problem(request, 400, gettext("That did not work"), cause)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(
        request, 403, gettext("Not for your role"), str(exception) or gettext("Your role does not allow this.")
    )


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 404, gettext("Nothing here"), gettext("There is no such page, or it has been removed."))


def server_error(request: HttpRequest) -> HttpResponse:
    # What fails outside a view, such as an upload that fills the disk, passes by the middleware below.
    if (error := sys.exception()) and (explained := _explain(request, error)):
        return explained
    if damage := monitor.damage():  # a blanked value fails in our code, not in SQLite
        return _damaged(request, damage)
    return problem(
        request,
        500,
        gettext("Something broke"),
        gettext("This is a fault in TwitRank. The server's log has the details."),
    )


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return problem(
        request, 403, gettext("This form is out of date"), gettext("Go back, reload the page and send it again.")
    )


class PlainCauseMiddleware:
    """Answers bad input, a full disk and a lost or damaged database with their cause."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _explain(request, error)


def _explain(request: HttpRequest, error: BaseException) -> HttpResponse | None:
    if isinstance(error, SiteRestored):
        return problem(request, 503, gettext("Nothing was saved"), str(error))
    if is_damage(error):
        monitor.note(str(error))
        return _damaged(request, str(error))
    if isinstance(error, UserError):
        return problem(request, 400, gettext("That did not work"), str(error))
    if is_unstorable(error):
        return problem(
            request,
            400,
            gettext("That did not work"),
            gettext("It holds a NUL character, or a number that is too large."),
        )
    if is_disk_full(error):
        return problem(request, 507, gettext("Nothing was saved"), plain_cause(error) or "")
    if is_outage(error):
        logger.error("%s", plain_cause(error))  # it names the database's host, so only the log gets it
        return problem(
            request, 503, gettext("Back in a moment"), gettext("The database did not answer. Try again shortly.")
        )
    return None


def _damaged(request: HttpRequest, sign: str) -> HttpResponse:
    return problem(request, 503, gettext("This site needs its admin"), str(DamagedDatabase(sign)))
