import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from twitrank.core.caching import Cache, clear_caches


def test_a_value_is_built_once_and_again_when_it_is_stale():
    cache, build = Cache(), count(1).__next__
    assert [cache.get("key", build), cache.get("key", build)] == [1, 1]
    assert cache.get("key", build, is_fresh=lambda value: value > 1) == 2
    assert cache.get("key", build) == 2


def test_the_oldest_value_makes_room():
    cache, build = Cache(size=2), count(1).__next__
    assert [cache.get(key, build) for key in "abcba"] == [1, 2, 3, 2, 4]


def test_threads_share_one_build():
    cache, build, everybody = Cache(), count(1).__next__, threading.Barrier(4)

    def get(_):
        everybody.wait()
        return cache.get("key", build)

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(get, range(4))) == [1, 1, 1, 1]


def test_a_stale_value_may_serve_while_another_thread_builds():
    cache = Cache(serve_stale=True)
    cache.get("key", lambda: "old")

    def get(build):
        return cache.get("key", build, is_fresh=lambda value: value != "old")

    with ThreadPoolExecutor(1) as other_thread:
        built = get(lambda: f"new, after {other_thread.submit(get, lambda: 'not wanted').result()}")
    assert built == "new, after old"


def test_a_build_that_fails_keeps_nothing():
    cache = Cache()
    with pytest.raises(ZeroDivisionError):
        cache.get("key", lambda: 1 / 0)
    assert cache.get("key", lambda: 1) == 1


def test_all_caches_can_be_cleared():
    cache, build = Cache(), count(1).__next__
    cache.get("key", build)
    clear_caches()
    assert cache.get("key", build) == 2


def test_a_value_that_was_being_built_does_not_outlive_a_clearing():
    cache = Cache()
    clearing = threading.Thread(target=cache.clear)

    def build():
        clearing.start()
        clearing.join(0.05)
        return "old"

    cache.get("key", build)
    clearing.join()
    assert cache.get("key", lambda: "new") == "new"
