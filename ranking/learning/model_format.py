"""The one format of saved models: a JSON document with a format number, and named arrays. Nothing is pickled.

A model saves itself as nested dicts whose keys it spells out, so Python names are free to change. Each array is taken
out of the document and stored under its path, such as `languages/en/detector/leads/coefficients`.

Changing a key or what it means takes a new FORMAT, and a migration of `ranking.registry` for the stored models.
"""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from zipfile import BadZipFile
from zlib import error as DeflateError

import numpy as np

from twitrank.core.errors import UserError
from twitrank.core.translation import gettext

FORMAT = 1
_UNNUMBERED = 1  # the format of a starter that states none
_DOCUMENT = "model.json"

Saved = dict[str, Any]  # its values are arrays, what JSON can hold, and more such dicts


class UnreadableModel(UserError):
    def __init__(self, cause: str) -> None:
        super().__init__(gettext("The saved model cannot be read: {cause}.", cause=cause))
        self.cause = cause


def to_bytes(model: Saved) -> bytes:
    """One .npz file, with the document among its arrays."""
    document, arrays = _split(model)
    return _zip(arrays | {_DOCUMENT: np.frombuffer(json.dumps(document).encode(), np.uint8)})


def from_bytes(content: bytes | memoryview) -> Saved:
    with reading():
        arrays = _unzip(content)
        return _join(_checked(arrays.pop(_DOCUMENT).tobytes()), arrays)


def to_files(model: Saved) -> tuple[bytes, bytes]:
    """The document as JSON that people can read, and the arrays as an .npz file."""
    document, arrays = _split(model)
    return f"{json.dumps(document, indent=2)}\n".encode(), _zip(arrays)


def from_files(document: bytes, arrays: bytes) -> Saved:
    with reading():
        return _join(_checked(document), _unzip(arrays))


@contextmanager
def reading() -> Iterator[None]:
    """Turns what goes wrong in reading a damaged model into one error."""
    try:
        yield
    except KeyError as error:
        raise UnreadableModel(gettext("it lacks {error}", error=error)) from error
    except (ValueError, TypeError, AttributeError, EOFError, BadZipFile, DeflateError) as error:
        raise UnreadableModel(gettext("it is damaged ({error})", error=error)) from error


def _checked(document: bytes) -> Saved:
    model = json.loads(document)
    if (number := model.pop("format", _UNNUMBERED)) > FORMAT:
        raise UnreadableModel(
            gettext(
                "it is in format {number}, and this TwitRank reads up to format {format}. Upgrade TwitRank to use it",
                number=number,
                format=FORMAT,
            )
        )
    return model


def _split(model: Saved) -> tuple[Saved, dict[str, np.ndarray]]:
    arrays = {}

    def without_arrays(part: Saved, path: str) -> Saved:
        rest = {}
        for key, value in part.items():
            if isinstance(value, np.ndarray):
                arrays[path + key] = value
            else:
                rest[key] = without_arrays(value, f"{path}{key}/") if isinstance(value, dict) else value
        return rest

    return {"format": FORMAT} | without_arrays(model, ""), arrays


def _join(model: Saved, arrays: dict[str, np.ndarray]) -> Saved:
    for path, array in arrays.items():
        *parents, key = path.split("/")
        part = model
        for parent in parents:
            part = part[parent]
        part[key] = array
    return model


def _zip(arrays: dict[str, Any]) -> bytes:
    np.savez_compressed(content := io.BytesIO(), allow_pickle=False, **arrays)
    return content.getvalue()


def _unzip(content: bytes | memoryview) -> dict[str, np.ndarray]:
    return dict(np.lib.npyio.NpzFile(io.BytesIO(content)))
