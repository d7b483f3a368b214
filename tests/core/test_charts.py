import math
from xml.etree import ElementTree

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from twitrank.core.charts import Bar, Series, bar_chart, line_chart, scatter_chart


def parsed(chart):
    return ElementTree.XML(str(chart))


def rows(figure):
    return [[cell.text for cell in row] for row in figure.iter("tr")]


def test_a_line_chart_has_a_line_and_a_column_for_each_series():
    series = [Series("Model", [1, 2], [0.5, 0.75]), Series("Newest", np.arange(1, 3), np.array([0.25, math.nan]))]
    figure = parsed(line_chart("Gain", series, "Rank", "DCG", marker=(2, "k")))
    assert len(figure.findall(".//polyline")) == 2
    assert rows(figure) == [["Rank", "Model", "Newest"], ["1", "0.5", "0.25"], ["2", "0.75", "–"]]


def test_bars_run_from_zero_in_proportion():
    figure = parsed(bar_chart("Weights", [Bar("up", 2, (1, 3)), Bar("down", -1)], "Weight"))
    up, down = (
        (float(bar.get("x")), float(bar.get("width"))) for bar in figure.iter("rect") if "bar" in bar.get("class")
    )
    assert up[1] == 2 * down[1]
    assert sum(down) == up[0]


def test_names_stay_text():
    name = '"><script>'
    series = [Series(name, [1], [2], labels=[name])] * 2
    for chart in (scatter_chart(name, series, name, name), bar_chart(name, [Bar(name, 1)], name)):
        figure = parsed(chart)
        assert figure.find(".//script") is None
        assert figure.find("figcaption").text == name


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(-1e9, 1e9), st.floats(-1e9, 1e9)), max_size=8), st.booleans())
def test_every_point_lies_inside_the_picture(points, diagonal):
    series = Series("points", [x for x, _ in points], [y for _, y in points])
    dots = parsed(scatter_chart("All", [series], "x", "y", diagonal=diagonal)).findall(".//circle")
    assert len(dots) == len(points)
    assert all(0 <= float(dot.get("cx")) <= 440 and 0 <= float(dot.get("cy")) <= 280 for dot in dots)
