"""Django's sessions in the database, read by plain SQL, since every request begins with that."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.base_session import AbstractBaseSession
from django.utils import timezone

from twitrank.core.instances import instances
from twitrank.core.sql import db_time


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> AbstractBaseSession | None:
        wanted = [self.session_key, db_time(timezone.now())]
        for session in instances(self.model, "session_key = %s AND expire_date > %s", wanted):
            return session
        self._session_key = None
        return None
