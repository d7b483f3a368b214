"""Cells that hold what a program printed: JSON, a Python dict or object, Python's bytes, or R's escapes."""

import ast
import json
import re
import warnings
from contextlib import suppress
from functools import lru_cache
from typing import Any

from twitrank.files.json_values import Json

_LONGEST_PRINTED = 100_000  # Python's parser takes a few hundred times a text's size in memory
_OBJECT = re.compile(r"""\{\s*["']|[A-Z]\w*\(\w+=""")
_BYTES = re.compile(r"""b(['"]).*\1""", re.DOTALL)
_R_ESCAPE = re.compile(r"<U\+(000[0-9A-F]{5}|[0-9A-F]{4})>")
_UNPARSABLE = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)


def holds_object(cell: str) -> bool:
    return cell.endswith(("}", ")")) and _OBJECT.match(cell) is not None


@lru_cache(maxsize=64)  # an author's rows tend to follow one another
def parse_object(cell: str) -> Json | None:
    """Nothing in the cell is run: of a call, such as User(id=7), only the named arguments are kept."""
    value = None
    with suppress(*_UNPARSABLE):
        try:
            value = json.loads(cell)
        except json.JSONDecodeError:
            value = _literal(_parse(cell))
    return value if isinstance(value, dict) else None


def _parse(source: str) -> ast.expr:
    if len(source) > _LONGEST_PRINTED:
        raise ValueError
    with warnings.catch_warnings(action="ignore"):  # about unknown escapes
        return ast.parse(source, mode="eval").body


def _literal(node: ast.expr | None) -> Any:
    match node:
        case ast.Constant(value=str() | int() | float() as value):
            return value
        case ast.Dict(keys=keys, values=values):
            return {str(_literal(key)): _literal(value) for key, value in zip(keys, values, strict=True)}
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return list(map(_literal, items))
        case ast.Call(args=[], keywords=keywords):
            return {str(keyword.arg): _literal(keyword.value) for keyword in keywords}
    return None


def unprinted(text: str) -> str:
    """The text that Python printed as b'caf\\xc3\\xa9', or R on Windows as caf<U+00E9>."""
    if text.startswith(("b'", 'b"')) and _BYTES.fullmatch(text):
        with suppress(*_UNPARSABLE):
            if isinstance(node := _parse(text), ast.Constant) and isinstance(node.value, bytes):
                return node.value.decode()
    return _R_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "<U+" in text else text
