"""A table as LaTeX, to `\\input` into an article."""

from collections.abc import Iterable, Iterator

from twitrank.reports.tables import SIGNIFICANT, Figure, Row, Table, one_line

_MOST_LINES_ON_A_PAGE = 40
_LAST_LATIN = "\u017f"  # pdfLaTeX sets the alphabets up to here
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    # Braces keep these from being read as part of the line end before them, or from joining into a dash.
    | {sign: f"{{{sign}}}" for sign in "[]*-"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        '"': "''",
        "–": "--",
        "‘": "`",
        "’": "'",
        "“": "``",
        "”": "''",
    }
)


def escaped(text: str) -> str:
    return one_line(text).translate(_ESCAPES)


def as_latex(table: Table) -> str:
    """It shrinks to the width of the text. One that is longer than a page runs on over several."""
    lines = [line for row in table.rows for line in _lines(row)]
    text = "\n".join(_long(table, lines) if len(lines) > _MOST_LINES_ON_A_PAGE else _floating(table, lines))
    engine = ["% It has text that needs XeLaTeX or LuaLaTeX, with a font for it."] if max(text) > _LAST_LATIN else []
    return "\n".join([*engine, text, ""])


def _floating(table: Table, lines: list[str]) -> list[str]:
    return [
        r"% Needs \usepackage{booktabs,graphicx}",
        r"\begin{table}",
        r"\centering",
        _caption(table),
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{l{'r' * (len(table.columns) - 1)}}}",
        r"\toprule",
        _line(map(escaped, table.columns)),
        r"\midrule",
        *lines,
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table}",
    ]


def _long(table: Table, lines: list[str]) -> list[str]:
    upright = (rf"\rotatebox{{90}}{{{escaped(column)}}}" for column in table.columns[1:])
    head = [r"\toprule", _line([escaped(table.columns[0]), *upright]), r"\midrule"]
    return [
        r"% Needs \usepackage{booktabs,graphicx,longtable}",
        r"{\scriptsize\setlength{\tabcolsep}{3pt}",
        rf"\begin{{longtable}}{{p{{.25\linewidth}}{'r' * (len(table.columns) - 1)}}}",
        rf"{_caption(table)} \\",
        *(*head, r"\endfirsthead"),
        *(*head, r"\endhead"),
        *lines,
        r"\bottomrule",
        r"\end{longtable}}",
    ]


def _caption(table: Table) -> str:
    sentences = [escaped(f"{table.title}. {table.note}")]
    if any(figure.is_significant for row in table.rows for figure in row.figures):
        sentences.append(rf"A dagger marks $p < {SIGNIFICANT}$.")
    return rf"\caption{{{' '.join(sentences)}}}\label{{tab:{table.name}}}"


def _lines(row: Row) -> Iterator[str]:
    yield _line([escaped(row.label), *map(_value, row.figures)])
    if any(figure.bounds for figure in row.figures):
        yield _line(["", *map(_interval, row.figures)])


def _value(figure: Figure) -> str:
    return _number(str(figure)) + (r"\rlap{$^\dagger$}" if figure.is_significant else "")


def _interval(figure: Figure) -> str:
    return rf"{{\scriptsize [{', '.join(map(_number, figure.bounds))}]}}" if figure.bounds else ""


def _number(text: str) -> str:
    return f"$-${escaped(text[1:])}" if text.startswith("-") else escaped(text)


def _line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"
