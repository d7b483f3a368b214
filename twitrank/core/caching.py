"""Values that a process computes from the database and keeps until they are out of date.

Other processes change the database, so nothing is invalidated: each use checks its value against a cheap reading,
such as a revision number. A function of its arguments alone needs only `functools.cache`.
"""

import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar
from weakref import WeakSet

from django.utils import timezone, translation

T = TypeVar("T")

_caches: WeakSet["Cache[Any]"] = WeakSet()


class Cache(Generic[T]):
    """Holds the `size` values that were built last. One thread builds at a time, so that none repeats another's work.

    With `serve_stale`, the other threads use the old value meanwhile, instead of waiting.
    """

    def __init__(self, size: int = 1, *, serve_stale: bool = False) -> None:
        self._size, self._serve_stale = size, serve_stale
        self._values: dict[Hashable, T] = {}
        self._building = threading.RLock()
        _caches.add(self)

    def get(self, key: Hashable, build: Callable[[], T], is_fresh: Callable[[T], bool] = lambda value: True) -> T:
        """The value under `key`. Put what it depends on into the key, or else have `is_fresh` check it."""
        kept = self._values.get(key)
        if kept is not None and is_fresh(kept):
            return kept
        if kept is not None and self._serve_stale:
            if not self._building.acquire(blocking=False):
                return kept
        else:
            self._building.acquire()
        try:
            latest = self._values.get(key)
            if latest is not None and latest is not kept and is_fresh(latest):
                return latest
            return self._keep(key, build())
        finally:
            self._building.release()

    def clear(self) -> None:
        with self._building:  # or a value that is being built from the old rows would be kept afterwards
            self._values = {}

    def _keep(self, key: Hashable, value: T) -> T:
        others = [item for item in self._values.items() if item[0] != key]
        # A new dict, since readers take no lock.
        self._values = dict([*others, (key, value)][-self._size :])
        return value


def clear_caches() -> None:
    """For when the whole database has been replaced."""
    for cache in _caches:
        cache.clear()


def reader_locale() -> tuple[str, str]:
    """For the key of anything that is worded, or divided into days."""
    return translation.get_language(), timezone.get_current_timezone_name()
