from datetime import UTC, datetime, timedelta

import pytest

from ranking.news.methods.figures import FigureReport, changing_figures, find_figures

START = datetime(2024, 5, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("At least 12 people have been killed and 40 injured", {"dead": 12, "injured": 40}),
        ("Landslide kills seven; 3 still missing", {"dead": 7, "missing": 3}),
        ("Death toll from the Karsholm floods rises to more than 1,200", {"dead": 1200}),
        ("Two firefighters injured", {"injured": 2}),
        ("Two killed 40 injured in crash", {"dead": 2, "injured": 40}),
        ("1.5 million told to evacuate, 80k homes without power", {"evacuated": 1_500_000, "without power": 80_000}),
        ("Fire destroys 181 homes", {"homes destroyed": 181}),
        ("Crash kills 19-year-old driver", {}),
        ("No one injured in the fire", {}),
        ("3 more dead as the floods spread", {}),
        ("A storm killed 300 people here in 1998", {}),
        ("Police deny reports of 12 dead", {}),
        ("Number of dead in the quake now 85", {"dead": 85}),
        ("All nine missing fishermen found alive", {"missing": 0}),
        ("Not all residents are accounted for", {}),
        ("山体滑坡9名失联人员全部获救", {"missing": 0}),
        ("暴雨致多地被淹，4千人紧急转移", {"evacuated": 4000}),
        ("临江客车事故致3死5伤", {"dead": 3, "injured": 5}),
        ("遇难人数升至12人，两人失联，已转移1.2万人", {"dead": 12, "missing": 2, "evacuated": 12_000}),
        ("临江新增确诊5例，累计确诊41例", {"cases": 41}),
    ],
)
def test_a_report_gives_its_tolls(text, figures):
    assert find_figures(text) == figures


def course(*values, trusted=(), toll="dead"):
    reports = [
        FigureReport(place, START + timedelta(minutes=place), {toll: value}, place in trusted)
        for place, value in enumerate(values)
    ]
    return [(figure.value, figure.first.post_id) for figure in changing_figures(reports).get(toll, [])]


def test_a_figure_needs_two_accounts_or_a_trusted_one_and_is_credited_to_the_first():
    assert course(2, 900, 2, 5, 7, trusted=[4]) == [(2, 0), (7, 4)]


def test_an_old_figure_that_still_circulates_does_not_lower_the_toll():
    assert course(2, 2, 5, 5, 2, 2, 2, 5) == [(2, 0), (5, 2)]


def test_a_toll_falls_when_most_later_reports_correct_it():
    assert course(50, 50, *[12] * 6) == [(50, 0), (12, 2)]


def test_the_missing_fall_as_they_are_found_and_an_old_figure_does_not_bring_them_back():
    assert course(9, 9, 2, 2, 6, 6, 0, 9, 9, trusted=[6], toll="missing") == [(9, 0), (6, 4), (0, 6)]
    assert course(0, 0, toll="missing") == []
