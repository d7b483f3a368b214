"""Hands due jobs to RQ. Redis holds nothing but these notes, so it can be emptied or lost at any time."""

import secrets
import time
from collections.abc import Sequence

from django.conf import settings
from redis import Redis, RedisError
from rq import Queue

from twitrank.jobs.rq_worker import receive

# A note that has left the queue is claimed within moments. After this long, its worker must have died.
_REDELIVERY_SECONDS = 5
_FAILURE_KEPT_SECONDS = 3600


def connect() -> Redis:
    return Redis.from_url(settings.REDIS_URL, socket_connect_timeout=2, socket_timeout=2)


def redis_answers() -> bool:
    try:
        with connect() as redis:
            return bool(redis.ping())
    except RedisError:
        return False


class Dispatcher:
    def __init__(self) -> None:
        self._redis = connect()
        self._sent_at: dict[tuple[int, object], float] = {}

    def deliver(self, due: Sequence[tuple[int, str, object]]) -> None:
        """`due` has each job's id, queue and due time. A note too many is harmless: only one claim succeeds."""
        now = time.monotonic()
        self._sent_at = {turn: at for turn, at in self._sent_at.items() if now - at < _REDELIVERY_SECONDS}
        for name in {name for _, name, _ in due}:
            queue = Queue(name, connection=self._redis)
            queued = {note.rpartition("-")[0] for note in queue.job_ids}
            for pk, its_queue, due_at in due:
                if its_queue == name and f"job-{pk}" not in queued and (pk, due_at) not in self._sent_at:
                    note = f"job-{pk}-{secrets.token_hex(4)}"
                    queue.enqueue(
                        receive,
                        pk,
                        job_id=note,
                        job_timeout=-1,
                        result_ttl=0,
                        failure_ttl=_FAILURE_KEPT_SECONDS,
                    )
                    self._sent_at[pk, due_at] = now
