from datetime import UTC, datetime

import pytest

from twitrank.files import dates, values


@pytest.mark.parametrize(
    ("cell", "count"),
    {
        "0": 0,
        " 12 ": 12,
        "12.0": 12,
        "1,200": 1200,
        "1.200": 1200,
        "1\xa0200": 1200,
        "1,200.00": 1200,
        "1.2e3": 1200,
        "1.2K": 1200,
        "100万+": 1_000_000,
        "１２": 12,
        "12,34,567": 1_234_567,
        "": None,
        "NA": None,
        "nan": None,
    }.items(),
)
def test_counts_are_read_as_people_write_them(cell, count):
    assert values.parse_count(cell) == count


@pytest.mark.parametrize("cell", ["-1", "1.5", "1.000", "about 12", "inf", "#DIV/0!", "9" * 12, "1e99"])
def test_what_is_not_surely_a_count_is_refused(cell):
    with pytest.raises(ValueError, match=cell[:3]):
        values.parse_count(cell)


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-25T14:30:00Z",
        "2024-03-25 20:00:00+05:30",
        "2024-03-25 14:30",
        "2024/3/25 14:30",
        "25/03/2024 14:30",
        "3/25/2024 2:30 PM",
        "25.03.2024 14:30",
        "Mon Mar 25 22:30:00 +0800 2024",
        "Mon, 25 Mar 2024 10:30:00 EDT",
        "March 25, 2024 10:30pm GMT+8",
        "2024年3月25日 14:30",
        "星期一, 25 三月 2024 22:30:00 +0800",
        "2024 年 3 月 25 日 14时30分",
        "lun., 25 mars 2024 15:30 CET",
        "25 de marzo de 2024 14:30",
        "March, 25 2024 14:30",
        "20240325143000",
        "1711377000",
        "1711377000000",
        "45376.6041666667",
    ],
)
def test_one_instant_in_many_spellings(cell):
    assert dates.parse_time(cell) == datetime(2024, 3, 25, 14, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("01/02/2024", "day or the month"),
        ("March 25", "year, a month and a day"),
        ("14:30", "year, a month and a day"),
        ("3分钟前", "year, a month and a day"),
        ("2024-02-30", "year, a month and a day"),
        ("2024-03-25 14:30 CST", "unclear time zone"),
        ("0001-01-01T00:00:00+05:00", "between 1970"),
    ],
)
def test_a_time_is_never_guessed(cell, cause):
    with pytest.raises(ValueError, match=cause):
        dates.parse_time(cell)


@pytest.mark.parametrize(
    "cell", ["307878904759201794", "307878904759201794\t", "'307878904759201794", '="307878904759201794"']
)
def test_ids_lose_only_what_guarded_them(cell):
    assert values.parse_id(cell) == "307878904759201794"


def test_a_short_id_survives_being_a_float_and_a_hash_is_no_float():
    assert [values.parse_id(cell) for cell in ("12.0", "007", "12e45", "1.5")] == ["12", "007", "12e45", "1.5"]


@pytest.mark.parametrize(
    "cell", ["3.07879E+17", "3,07879E+17", "3.078789047592018e+17", "307878904759201792.0", "5.10612E+15"]
)
def test_an_id_that_went_through_a_float_is_refused(cell):
    with pytest.raises(ValueError, match="rounded by a spreadsheet"):
        values.parse_id(cell)


def test_zeroed_ids_are_told_from_ids_that_end_in_zero_by_chance():
    weibo = [str(5106121943814622 + 7 * step) for step in range(300)]
    assert not values.ids_were_rounded(weibo)
    assert not values.ids_were_rounded(["5106121943814620"])
    assert not values.ids_were_rounded(str(1500000000000000000 + step) for step in range(3))
    assert values.ids_were_rounded(post_id[:15] + "0" for post_id in weibo)
    assert values.ids_were_rounded(["1385699512715520000"])
