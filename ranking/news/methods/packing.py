"""A model as named arrays and one JSON text. Only the classes that the caller lists can be built from them."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
import numpy as np
from scipy import sparse


def pack(model: object, name: str) -> dict[str, np.ndarray]:
    """The arrays' names start with `name`."""
    arrays: dict[str, np.ndarray] = {}

    def describe(part: Any) -> dict[str, Any]:
        if isinstance(part, np.ndarray):
            arrays[key := f"{name}.{len(arrays)}"] = part
            return {"array": key}
        if isinstance(part, sparse.csr_array):
            return {"rows": [describe(each) for each in (part.data, part.indices, part.indptr)], "shape": part.shape}
        if dataclasses.is_dataclass(part):
            fields = {each.name: describe(getattr(part, each.name)) for each in dataclasses.fields(part) if each.init}
            return {"class": type(part).__name__, "fields": fields}
        if isinstance(part, list) and part and dataclasses.is_dataclass(part[0]):
            return {"list": [describe(each) for each in part]}
        return {"value": part}

    outline = msgspec.json.encode(describe(model))
    return arrays | {name: np.frombuffer(outline, np.uint8)}


def unpack(arrays: Mapping[str, np.ndarray], name: str, classes: Iterable[type]) -> Any:
    known = {each.__name__: each for each in classes}

    def build(part: dict[str, Any]) -> Any:
        if "array" in part:
            return arrays[part["array"]]
        if "rows" in part:
            return sparse.csr_array(tuple(map(build, part["rows"])), tuple(part["shape"]))
        if "class" in part:
            return known[part["class"]](**{field: build(value) for field, value in part["fields"].items()})
        return list(map(build, part["list"])) if "list" in part else part["value"]

    return build(msgspec.json.decode(arrays[name].tobytes()))
