"""The one HTTP session for feeds and platforms: no private addresses, and a limit on time and size."""

from twitrank.core.http.errors import Refused, RequestFailed, Unanswered, Unreachable
from twitrank.core.http.limits import SIZE_LIMIT, TIME_LIMIT
from twitrank.core.http.routes import route_to
from twitrank.core.http.session import guarded_session, retry_after

__all__ = [
    "SIZE_LIMIT",
    "TIME_LIMIT",
    "Refused",
    "RequestFailed",
    "Unanswered",
    "Unreachable",
    "guarded_session",
    "retry_after",
    "route_to",
]
