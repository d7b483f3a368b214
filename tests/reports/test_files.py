import csv
import io
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from twitrank.core.charts import STYLES, Bar, Series, bar_chart, line_chart
from twitrank.reports.latex import as_latex, escaped
from twitrank.reports.svg import as_svg
from twitrank.reports.tables import Figure, Row, Table, as_csv, as_text, count, share

SVG = "{http://www.w3.org/2000/svg}"


def table_of(*labels):
    rows = [Row(label, [Figure(-0.25, -0.5, 0.125, 0.03, 0.01), share(0.5), count(1200)]) for label in labels]
    return Table("demo", "Demo", ["Name", "Gain", "Judged", "Posts"], [*rows, Row("none", [Figure(None)] * 3)])


def cells(table):
    return list(csv.reader(io.StringIO(as_csv(table).removeprefix("\ufeff"))))


def test_csv_has_plain_numbers_and_a_column_for_each_bound_and_p_value():
    assert cells(table_of("BM25")) == [
        ["Name", "Gain", "Gain low", "Gain high", "Gain p (Holm)", "Gain p", "Judged", "Posts"],
        ["BM25", "-0.25", "-0.5", "0.125", "0.03", "0.01", "0.5", "1200"],
        ["none", *[""] * 7],
    ]


def test_a_name_is_no_formula_in_a_row_or_in_the_header():
    table = Table("t", "T", ["Query", "=A1"], [Row("@SUM(1)", [Figure(1)], code="-2+3")])
    assert cells(table) == [["Id", "Query", "'=A1"], ["'-2+3", "'@SUM(1)", "1"]]


def test_latex_has_the_interval_under_the_figure_and_a_dagger_where_it_is_significant():
    text = as_latex(table_of("BM25"))
    assert r"BM25 & $-$0.250\rlap{$^\dagger$} & 50\% & 1,200 \\" in text
    assert r" & {\scriptsize [$-$0.500, 0.125]} &  &  \\" in text
    assert r"none & -- & -- & -- \\" in text
    assert "XeLaTeX" not in text and "XeLaTeX" in as_latex(table_of("武汉"))


def test_a_table_longer_than_a_page_can_break():
    assert "longtable" in as_latex(table_of(*"abcdefghijklmnopqrstuvwxyz"))


@given(st.text(st.sampled_from("\\{}$&#%_^~[]*<>|\n\r\0 input")))
def test_no_text_becomes_a_latex_command(text):
    harmless = r"\\text[a-z]+\{\}|\\[#$%&_{}]|\{[][*]\}"
    assert set(re.sub(harmless, "", escaped(text))) <= set(" input")


def test_columns_line_up_in_a_terminal_with_wide_characters_too():
    assert as_text(table_of("武汉市\x1b")) == [
        "Demo",
        "Name               Gain  Judged  Posts",
        "武汉市           -0.250     50%  1,200",
        "        -0.500 to 0.125",
        "              p = 0.030",
        "none                  –       –      –",
    ]


@pytest.mark.parametrize("name", ["BM25", '"><script>&\x01'])
def test_a_chart_stands_alone_with_its_colours_and_legend(name):
    series = [Series(name, [1, 2], [1, 2]), Series("Other", [1, 2], [2, 1], [1, 0], [3, 2])]
    picture = ElementTree.XML(as_svg(line_chart(name, series, "Rank", "Gain")))
    assert picture.tag == f"{SVG}svg"
    assert [text.text for text in picture.iter(f"{SVG}text")][-2:] == [name.removesuffix("\x01"), "Other"]
    assert not any("class" in shape.attrib or "script" in shape.tag for shape in picture.iter())
    keys = picture.findall(f"{SVG}path")
    assert [key.get("stroke") for key in keys] == [group.get("stroke") for group in picture.findall(f"{SVG}g/{SVG}g")]
    assert {key.get("fill") for key in keys} == {"none"}


def test_a_file_has_the_colours_of_the_page():
    stylesheet = (Path(__file__).parents[2] / "static/css/pages.css").read_text()
    chart = bar_chart("All", [Bar(style, 1, style=index) for index, style in enumerate(STYLES)], "Value")
    bars = [bar for bar in ElementTree.XML(as_svg(chart)).iter(f"{SVG}rect") if bar.get("stroke") == "none"]
    on_page = [re.search(rf"\.{style}\b[^{{]*{{ --series: (#\w+)", stylesheet)[1] for style in STYLES]
    assert [bar.get("fill") for bar in bars] == on_page
