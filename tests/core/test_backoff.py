from datetime import timedelta

from twitrank.core.backoff import Backoff

BACKOFF = Backoff(first=timedelta(seconds=30), longest=timedelta(minutes=30))


def test_the_pause_doubles_up_to_the_longest():
    assert [BACKOFF.pause(failures).seconds for failures in range(8)] == [30, 60, 120, 240, 480, 960, 1800, 1800]


def test_any_number_of_failures_gives_the_longest_pause():
    assert BACKOFF.pause(10**9) == timedelta(minutes=30)
