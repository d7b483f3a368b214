"""Ending sessions for good. One that is merely refused would work again if its owner came back."""

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.models import Session

from twitrank.core.sql import KEYS_A_QUERY, chunks
from twitrank.people.models import User


def end_stale_sessions() -> None:
    """Those of people who are removed, and those begun under an earlier password."""
    valid = {(str(user.pk), user.get_session_auth_hash()) for user in User.objects.filter(is_active=True)}
    stale = [session.pk for session in Session.objects.iterator() if _claim_of(session) not in valid]
    for keys in chunks(stale, KEYS_A_QUERY):
        Session.objects.filter(pk__in=keys).delete()


def _claim_of(session: Session) -> tuple[str | None, str | None]:
    data = session.get_decoded()
    return data.get(SESSION_KEY), data.get(HASH_SESSION_KEY)
