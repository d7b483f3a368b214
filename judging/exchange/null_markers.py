"""R and SQL write an empty cell as a word. But a note or a name can really be "NA", so the file has to show which."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator

from twitrank.files.problems import BadRow
from twitrank.files.tables import TableRow

_MARKERS = frozenset(["NA", "NULL", "\\N"])
_FEWEST_TO_FILL_A_COLUMN = 3


def without_null_markers(
    read: Callable[[], Iterable[TableRow | BadRow]], free_texts: Collection[str], verbatim: Collection[str]
) -> Iterator[TableRow | BadRow]:
    """The rows, with markers as empty cells. A file that has any is read twice. `verbatim` columns never change."""
    nulls = None
    for row in read():
        if isinstance(row, TableRow) and not _MARKERS.isdisjoint(row.values.values()):
            if nulls is None:
                nulls = _null_cells((each for each in read() if isinstance(each, TableRow)), free_texts, verbatim)
            row.values = {name: "" if (name, cell) in nulls else cell for name, cell in row.values.items()}
        yield row


def _null_cells(
    rows: Iterable[TableRow], free_texts: Collection[str], verbatim: Collection[str]
) -> set[tuple[str, str]]:
    """The columns and markers that mean no value.

    A file uses a marker if it stands where no free text can, or fills a column in a file with no empty cell. Even so,
    in a column of free text that has empty cells too, it is text.
    """
    counts, total = Counter[tuple[str, str]](), 0
    for row in rows:
        counts.update((name, cell) for name, cell in row.values.items() if not cell or cell in _MARKERS)
        total += 1
    # A column that the file lacks is empty throughout.
    with_gaps = {name for (name, cell), count in counts.items() if not cell and count < total}
    marked = [(name, cell) for name, cell in counts if cell and name not in verbatim]
    in_use = {cell for name, cell in marked if name not in free_texts}
    if not with_gaps and total >= _FEWEST_TO_FILL_A_COLUMN:
        in_use |= {cell for name, cell in marked if counts[name, cell] == total}
    return {(name, cell) for name, cell in marked if cell in in_use and not (name in free_texts and name in with_gaps)}
