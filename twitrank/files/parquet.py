"""The rows of a Parquet file as JSON objects. It needs pyarrow, which comes with the `full` extra."""

import math
from collections.abc import Iterator
from datetime import date, time
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from twitrank.core.translation import gettext
from twitrank.files import limits
from twitrank.files.json_values import Json
from twitrank.files.problems import UnreadableFile
from twitrank.files.text_files import OnRead

_MAGIC = b"PAR1"
_BATCH_ROWS = 500


def is_parquet(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = file.read(len(_MAGIC) + 1)
    except OSError:
        return False
    return start.startswith(_MAGIC) and start[len(_MAGIC) :] < b" "  # what follows is no letter of a column's name


def parquet_objects(path: Path, on_read: OnRead | None = None) -> Iterator[tuple[int, Json]]:
    """Each row with its number, from 1."""
    if not find_spec("pyarrow"):
        raise UnreadableFile(
            path.name, gettext("Parquet needs the `full` extra: pip install 'twitrank[full]', or save it as CSV")
        )
    import pyarrow.parquet

    size, number = path.stat().st_size, 0
    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            about, limit = file.metadata, limits.unpacked_limit(size)
            if sum(about.row_group(index).total_byte_size for index in range(about.num_row_groups)) > limit:
                raise UnreadableFile(
                    path.name, gettext("it unpacks to more than {limit:,} MB; save it as CSV", limit=limit // limits.MB)
                )
            for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                columns = {name: _values(batch[index]) for index, name in enumerate(batch.schema.names)}
                for row in zip(*columns.values(), strict=True):
                    number += 1
                    yield number, dict(zip(columns, map(_as_json, row), strict=True))
                if on_read:
                    on_read(size * number // about.num_rows)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise UnreadableFile(
            path.name, gettext("the Parquet file is damaged or cut off ({error})", error=str(error)[:100])
        ) from error


def _values(column: Any) -> list[Any]:
    import pyarrow

    if pyarrow.types.is_timestamp(column.type):  # Python's times hold no nanoseconds
        column = column.cast(pyarrow.timestamp("us", column.type.tz), safe=False)
    return column.to_pylist()


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):  # a struct has every field in every row, where JSON leaves out the empty ones
        return {key: _as_json(each) for key, each in value.items() if each is not None}
    if isinstance(value, list | tuple):
        return list(map(_as_json, value))
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="ignore")
    if isinstance(value, float) and math.isnan(value):
        return None
    return value if isinstance(value, str | int | float | None) else str(value)
