from datetime import timedelta

import pytest
from django.utils import timezone, translation

from tests.factories import NOON
from twitrank.core.filters import compact, moment, web_address


@pytest.mark.parametrize(
    ("count", "shown"), [(None, "–"), (0, "0"), (999, "999"), (1000, "1k"), (1250, "1.2k"), (999_999, "1M")]
)
def test_counts_are_shortened(count, shown):
    assert compact(count) == shown


def test_chinese_counts_in_ten_thousands():
    with translation.override("zh-hans"):
        assert list(map(compact, (2800, 18_500, 185_000_000))) == ["2800", "1.9万", "1.9亿"]


def test_times_are_relative_only_within_a_day():
    assert ">5 min ago<" in moment(timezone.now() - timedelta(minutes=5))
    assert ">in 3 h<" in moment(timezone.now() + timedelta(hours=3))
    assert ">2 Mar 2026, 12:00<" in moment(NOON)


@pytest.mark.parametrize(
    "address", ["javascript:alert(1)", " https://example.org", "data:text/html,x", "//example.org"]
)
def test_only_web_addresses_become_links(address):
    assert web_address(address) == ""
