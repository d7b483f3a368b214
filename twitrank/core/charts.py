"""Charts as inline SVG. The stylesheet colours them, and each comes with its numbers in a table."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import slugify

from twitrank.core.translation import gettext

WIDTH, _HEIGHT = 440, 280
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 424, 14, 234
_BAR_ROW = 38
_STRIP_BOTTOM = 84
_MAX_STEPS = 6  # between an axis's first tick and its last
STYLES = [f"series-{number}" for number in range(1, 13)]  # the stylesheet's pairs of colour and dash
_MAX_DOTTED_POINTS = 15
_FIGURE = (
    '<figure class="chart"><figcaption>{0}</figcaption>'
    '<svg viewBox="0 0 {1} {2}" role="img" aria-label="{0}. {7}">{3}</svg>{4}'
    '<details><summary>{8}</summary><div tabindex="0" role="group" aria-label="{0}">'
    "<table><thead><tr>{5}</tr></thead><tbody>{6}</tbody></table></div></details></figure>"
)
_LEGEND_KEY = (
    '<li><svg class="{}" viewBox="0 0 28 8" aria-hidden="true"><path class="chart-line" d="M0 4h28"/></svg>{}</li>'
)


@dataclass(frozen=True)
class Series:
    """Values that are None or not finite are left out."""

    name: str
    x: Sequence[float]
    y: Sequence[float | None]
    low: Sequence[float] = ()  # with `high`, a band around a line
    high: Sequence[float] = ()
    labels: Sequence[str] = ()  # what each point of a scatter chart stands for

    def points(self) -> list[tuple[float, float, str]]:
        labels = self.labels if len(self.labels) else [self.name] * len(self.x)
        return [
            (x, y, label)
            for x, y, label in zip(self.x, self.y, labels, strict=True)
            if y is not None and math.isfinite(x + y)
        ]

    def band(self) -> list[tuple[float, float]]:
        edges = [*zip(self.x, self.low, strict=False), *reversed([*zip(self.x, self.high, strict=False)])]
        return [(x, y) for x, y in edges if math.isfinite(x + y)]


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    interval: Sequence[float] = ()  # low and high, drawn as a whisker
    style: int | None = None  # a series' index, to share its colour; by default the sign decides


@dataclass(frozen=True)
class Chart:
    """A template shows it as a figure. `name` is that of its file."""

    name: str
    title: str
    shapes: SafeString
    numbers: Sequence[Sequence[str]]  # the header, then the rows
    legend: Sequence[tuple[str, str]]  # each series' style and name
    height: int

    def __str__(self) -> SafeString:
        head = format_html_join("", '<th scope="col">{}</th>', zip(self.numbers[0]))
        rows = (format_html_join("", "<td>{}</td>", zip(row)) for row in self.numbers[1:])
        keys = format_html_join("", _LEGEND_KEY, self.legend)
        legend = format_html('<ul class="chart-legend">{}</ul>', keys) if keys else ""
        body = format_html_join("", "<tr>{}</tr>", zip(rows))
        words = gettext("The numbers follow in a table."), gettext("Numbers")
        return format_html(_FIGURE, self.title, WIDTH, self.height, self.shapes, legend, head, body, *words)


class _Axis:
    """Maps values to pixels, over a range widened to round ticks."""

    def __init__(self, values: Iterable[float], start: float, end: float) -> None:
        known = [float(value) for value in values] or [0.0]
        low, high = min(known), max(known)
        if math.isclose(low, high, abs_tol=1e-9):
            high = low + max(abs(low), 1)
        power = 10 ** math.floor(math.log10((high - low) / _MAX_STEPS))
        factors = (1, 2, 5, 10, 20)
        step = next(factor * power for factor in factors if (high - low) / (factor * power) <= _MAX_STEPS)
        if all(value.is_integer() for value in known):
            step = max(step, 1)
        self.ticks = [n * step for n in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]
        self.start, self.scale = start, (end - start) / (self.ticks[-1] - self.ticks[0])

    def __call__(self, value: float) -> float:
        return round(self.start + (float(value) - self.ticks[0]) * self.scale, 1)


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value + 0.0:.3g}"


def _shape(tag: str, kind: str, content: object = "", **attributes: object) -> SafeString:
    pairs = format_html_join("", ' {}="{}"', attributes.items())
    return format_html('<{} class="{}"{}>{}</{}>', tag, kind, pairs, content, tag)


def _joined(parts: Iterable[SafeString]) -> SafeString:
    return SafeString("".join(parts))


def _style(index: int) -> str:
    return STYLES[index % len(STYLES)]


def _path(points: Iterable[Sequence], x: _Axis, y: _Axis) -> str:
    return " ".join(f"{x(point[0])},{y(point[1])}" for point in points)


def _dots(series: Series, x: _Axis, y: _Axis) -> list[SafeString]:
    tip = "<title>{}: {}, {}</title>"
    return [
        _shape("circle", "chart-dot", format_html(tip, label, _number(a), _number(b)), cx=x(a), cy=y(b), r=3.5)
        for a, b, label in series.points()
    ]


def _frame(x: _Axis, y: _Axis, x_label: str, y_label: str) -> list[SafeString]:
    return [
        *(_shape("line", "chart-grid", x1=_LEFT, x2=_RIGHT, y1=y(tick), y2=y(tick)) for tick in y.ticks),
        *(_shape("text", "chart-end", _number(tick), x=_LEFT - 6, y=y(tick) + 4) for tick in y.ticks),
        *(_shape("text", "chart-middle", _number(tick), x=x(tick), y=_BOTTOM + 18) for tick in x.ticks),
        _shape("text", "chart-middle", x_label, x=(_LEFT + _RIGHT) / 2, y=_HEIGHT - 6),
        _shape("text", "chart-middle", y_label, transform=f"translate(12 {(_TOP + _BOTTOM) / 2}) rotate(-90)"),
    ]


def _legend(series: Sequence[Series]) -> list[tuple[str, str]]:
    return [(_style(index), one.name) for index, one in enumerate(series)] if len(series) > 1 else []


def _chart(
    title: str,
    shapes: list[SafeString],
    numbers: Sequence[Sequence[str]],
    legend: Sequence[tuple[str, str]] = (),
    height: int = _HEIGHT,
) -> Chart:
    return Chart(slugify(title.replace("@", " at ")), title, _joined(shapes), numbers, legend, height)


def line_chart(
    title: str,
    series: Sequence[Series],
    x_label: str,
    y_label: str,
    *,
    from_zero: bool = True,
    marker: tuple[float, str] | None = None,
) -> Chart:
    """One line a series. `marker` is an x and its label, drawn as an upright line."""
    everything: list[Sequence] = [point for one in series for point in (*one.points(), *one.band())]
    x = _Axis([point[0] for point in everything] + ([marker[0]] if marker else []), _LEFT, _RIGHT)
    y = _Axis([point[1] for point in everything] + ([0] if from_zero else []), _BOTTOM, _TOP)
    shapes = _frame(x, y, x_label, y_label)
    for index, one in enumerate(series):
        parts = [_shape("polygon", "chart-band", points=_path(one.band(), x, y))] if one.band() else []
        parts.append(_shape("polyline", "chart-line", points=_path(one.points(), x, y)))
        parts += _dots(one, x, y) if len(one.x) <= _MAX_DOTTED_POINTS else []
        shapes.append(_shape("g", _style(index), _joined(parts)))
    if marker:
        at = x(marker[0])
        side, shift = ("chart-end", -5) if at > WIDTH / 2 else ("chart-start", 5)
        shapes.append(_shape("line", "chart-guide", x1=at, x2=at, y1=_TOP, y2=_BOTTOM))
        shapes.append(_shape("text", side, marker[1], x=at + shift, y=_BOTTOM - 6))
    columns = [{a: _number(b) for a, b, _ in one.points()} for one in series]
    rows = [[_number(a), *(column.get(a, "–") for column in columns)] for a in sorted(set().union(*columns))]
    return _chart(title, shapes, [[x_label, *(one.name for one in series)], *rows], _legend(series))


def scatter_chart(title: str, series: Sequence[Series], x_label: str, y_label: str, *, diagonal: bool = False) -> Chart:
    """One dot a point. With `diagonal`, both axes share a range, and a line shows where x equals y."""
    points = [point for one in series for point in one.points()]
    across, up = [point[0] for point in points], [point[1] for point in points]
    x = _Axis(across + up if diagonal else across, _LEFT, _RIGHT)
    y = _Axis(across + up if diagonal else up, _BOTTOM, _TOP)
    shapes = _frame(x, y, x_label, y_label)
    if diagonal:
        shapes.append(_shape("line", "chart-guide", x1=_LEFT, y1=_BOTTOM, x2=_RIGHT, y2=_TOP))
    shapes += [_shape("g", _style(index), _joined(_dots(one, x, y))) for index, one in enumerate(series)]
    rows = [[label, _number(a), _number(b)] for a, b, label in points]
    return _chart(title, shapes, [[gettext("Name"), x_label, y_label], *rows], _legend(series))


def bar_chart(title: str, bars: Sequence[Bar], value_label: str) -> Chart:
    """Level bars from zero. Each label stands above its bar, so that long ones fit a phone."""
    bars = [bar for bar in bars if math.isfinite(bar.value + sum(bar.interval))]
    x = _Axis([0, *(value for bar in bars for value in (bar.value, *bar.interval))], 2, WIDTH - 2)
    shapes = []
    for row, bar in enumerate(bars):
        top = row * _BAR_ROW
        left, right = sorted((x(0), x(bar.value)))
        style = _style(int(bar.value < 0) if bar.style is None else bar.style)
        shapes += [
            _shape("text", "chart-start", bar.label, x=2, y=top + 14),
            _shape("text", "chart-end", _number(bar.value), x=WIDTH - 2, y=top + 14),
            _shape("rect", "chart-track", x=2, y=top + 20, width=WIDTH - 4, height=11),
            _shape("rect", f"chart-bar {style}", x=left, y=top + 20, width=round(right - left, 1), height=11),
        ]
        if bar.interval:
            low, high = map(x, bar.interval)
            shapes.append(_shape("path", "chart-whisker", d=f"M{low} {top + 21}v9m0 -4.5H{high}m0 -4.5v9"))
    header = [gettext("Name"), value_label]
    if any(bar.interval for bar in bars):
        header.append(gettext("Interval"))
    rows = [[bar.label, _number(bar.value), " to ".join(map(_number, bar.interval))][: len(header)] for bar in bars]
    return _chart(title, shapes, [header, *rows], height=max(len(bars), 1) * _BAR_ROW)


def column_chart(title: str, columns: Sequence[tuple[str, int]], x_label: str, y_label: str) -> SafeString:
    """A low strip of upright bars, one for each named count. The first, the last and the highest are labelled."""
    width, highest = WIDTH / len(columns), max(count for _, count in columns)
    y = _Axis([0, highest], _STRIP_BOTTOM, _TOP)
    shapes = [_shape("line", "chart-grid", x1=0, x2=WIDTH, y1=_STRIP_BOTTOM, y2=_STRIP_BOTTOM)]
    for index, (name, count) in enumerate(columns):
        if count:
            top, tip = min(y(count), _STRIP_BOTTOM - 1), format_html("<title>{}: {}</title>", name, _number(count))
            size = {"width": round(width * 0.8, 1), "height": round(_STRIP_BOTTOM - top, 1)}
            shapes.append(_shape("rect", f"chart-bar {_style(0)}", tip, x=round(index * width, 1), y=top, **size))
    peak = [count for _, count in columns].index(highest)
    shapes += [
        _shape("text", "chart-middle", _number(highest), x=round((peak + 0.4) * width, 1), y=y(highest) - 4),
        _shape("text", "chart-start", columns[0][0], x=0, y=_STRIP_BOTTOM + 14),
        _shape("text", "chart-end", columns[-1][0], x=WIDTH, y=_STRIP_BOTTOM + 14),
    ]
    rows = [[name, _number(count)] for name, count in columns if count]
    return SafeString(_chart(title, shapes, [[x_label, y_label], *rows], height=_STRIP_BOTTOM + 18))
