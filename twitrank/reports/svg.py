"""A chart as an SVG file that needs no stylesheet, in the colours of the light theme."""

from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

from twitrank.core.charts import STYLES, WIDTH, Chart
from twitrank.reports.tables import one_line

_INK = "#1a1a1a"
_MARGIN, _LEGEND_ROW, _LEGEND_LEFT, _KEY_WIDTH = 12, 18, 58, 28
_LONGEST_NAME = 50
_COLOURS = ("#1769c2", "#c8500f", "#0b8563", "#9b45a8", "#6f7782", "#9a7400")
_DASHES = ("none", "7 3", "2 3", "9 3 2 3", "4 4", "12 4")
# Attributes, since Word, Inkscape and the converters to PDF each understand a different part of CSS.
_LOOKS = {
    "chart-start": {"fill": _INK},
    "chart-middle": {"fill": _INK, "text-anchor": "middle"},
    "chart-end": {"fill": _INK, "text-anchor": "end"},
    "chart-grid": {"stroke": _INK, "opacity": ".14"},
    "chart-guide": {"stroke": _INK, "stroke-dasharray": "4 4", "opacity": ".6"},
    "chart-track": {"fill": _INK, "opacity": ".07"},
    "chart-whisker": {"fill": "none", "stroke": _INK, "stroke-width": "1.5"},
    "chart-line": {"fill": "none", "stroke-width": "2.25", "stroke-linejoin": "round"},
    "chart-band": {"stroke": "none", "opacity": ".15"},
    "chart-dot": {"stroke": "none", "opacity": ".8"},
    "chart-bar": {"stroke": "none"},
} | {
    style: {
        "fill": _COLOURS[index % len(_COLOURS)],
        "stroke": _COLOURS[index % len(_COLOURS)],
        "stroke-dasharray": _DASHES[(index + index // len(_COLOURS)) % len(_DASHES)],
    }
    for index, style in enumerate(STYLES)
}


def as_svg(chart: Chart) -> str:
    """The legend is drawn in. The title is not, since an article gives a figure its own caption."""
    width, height = WIDTH + 2 * _MARGIN, chart.height + len(chart.legend) * _LEGEND_ROW + 2 * _MARGIN
    box = {"viewBox": f"{-_MARGIN} {-_MARGIN} {width} {height}", "width": str(width), "height": str(height)}
    font = {"font-family": "Helvetica, Arial, sans-serif", "font-size": "13"}
    picture = Element("svg", {"xmlns": "http://www.w3.org/2000/svg"} | box | font)
    SubElement(picture, "title").text = one_line(chart.title)
    SubElement(picture, "rect", x=str(-_MARGIN), y=str(-_MARGIN), width=str(width), height=str(height), fill="#fff")
    picture.append(fromstring(f"<g>{one_line(chart.shapes)}</g>"))
    for row, (style, name) in enumerate(chart.legend):
        _add_key(picture, style, name, chart.height + (row + 1) * _LEGEND_ROW)
    for shape in picture.iter():
        for kind in reversed(shape.attrib.pop("class", "").split()):
            shape.attrib |= _LOOKS[kind]
    return tostring(picture, encoding="unicode", xml_declaration=True)


def _add_key(picture: Element, style: str, name: str, y: int) -> None:
    SubElement(picture, "path", {"class": f"chart-line {style}", "d": f"M{_LEGEND_LEFT} {y - 4}h{_KEY_WIDTH}"})
    label = SubElement(picture, "text", {"class": "chart-start"}, x=str(_LEGEND_LEFT + _KEY_WIDTH + 6), y=str(y))
    label.text = one_line(name)[:_LONGEST_NAME]
