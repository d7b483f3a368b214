"""Reads and prepares an import's next batch in a thread, while the database works on the one before."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from datetime import tzinfo
from typing import Generic, Self, TypeVar

from django.utils import timezone, translation

T = TypeVar("T")

_SWITCH_SECONDS = 0.0002  # by default, the database would wait 5 ms for the interpreter before each of its steps


def _activate(language: str, zone: tzinfo) -> None:
    translation.activate(language)
    timezone.activate(zone)


class ReadAhead(Generic[T]):
    """`prepare` takes the share of a full batch that is wanted. Once `start` is used, it must not use the database."""

    def __init__(self, prepare: Callable[[float], T]) -> None:
        self._prepare, self._share = prepare, 1.0
        locale = translation.get_language(), timezone.get_current_timezone()
        self._thread = ThreadPoolExecutor(1, initializer=_activate, initargs=locale)
        self._started: list[Future[T]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown()

    def start(self) -> None:
        self._started.append(self._thread.submit(self._prepare_briskly))

    def _prepare_briskly(self) -> T:
        before = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_SECONDS)
        try:
            return self._prepare(self._share)
        finally:
            sys.setswitchinterval(before)

    def wait(self) -> None:
        wait(self._started)

    def take(self, share: float) -> T:
        self._share = share
        return self._started.pop().result() if self._started else self._prepare(share)
