"""Converts Python values to plain JSON and back, and shows them to a learner.

Encoding copies the numbers out of a learner's result, so an object with its own `==` never takes part in a comparison.
Decoding runs no code unless it is asked to.
"""

import math
from collections import deque
from collections.abc import Callable, Mapping, MappingView
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, cast

import numpy as np

from hingelab.checks.records import Value

MAX_ELEMENTS = 20_000  # in one array or list: far above any case's result
MAX_DEPTH = 8
MAX_TEXT = 300
DTYPES = {
    "bool",
    "str",
    *(f"{kind}{bits}" for kind in ("int", "uint", "float") for bits in (8, 16, 32, 64)),
} - {"float8"}


@dataclass(frozen=True)
class Code:
    """A function as an input of a case: `Code("lambda W: (W**2).sum()")`. The source may use `np`."""

    source: str


@dataclass(frozen=True)
class Other:
    """Stands for a result that is not data, such as a generator."""

    description: str


def clip(text: str, limit: int = MAX_TEXT) -> str:
    """The text cut to `limit` characters, with anything that is not valid Unicode replaced."""
    return text[:limit].encode(errors="replace").decode() + ("…" if len(text) > limit else "")


def encode(value: Any, depth: int = 0) -> Value:
    """A value as plain JSON. What is too large, or is not data, becomes a short description of itself."""
    if isinstance(value, np.ndarray):
        return _encode_array(np.asarray(value), depth)
    if value is None or value is ...:
        return None
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, int | np.integer):
        return int(value) if int(value).bit_length() < 63 else {"other": "a huge integer"}
    if isinstance(value, Real | Decimal):
        return _encode_float(float(value))
    if isinstance(value, str):
        return clip(str(value))
    if isinstance(value, Code):
        return {"code": value.source}
    if isinstance(value, MappingView | deque):
        value = list(cast(Any, value))
    if isinstance(value, list | tuple | range | set | Mapping) and depth < MAX_DEPTH:
        if len(value) > MAX_ELEMENTS:
            return {"other": f"a list of {len(value):,} entries"}
        if isinstance(value, Mapping):
            return {"dict": [encode(pair, depth) for pair in value.items()]}
        entries = [encode(entry, depth + 1) for entry in value]
        if isinstance(value, tuple):
            return {"tuple": entries}
        return {"set": entries} if isinstance(value, set) else entries
    if hasattr(value, "__array__") and depth < MAX_DEPTH:  # such as a pandas Series
        return _encode_array(np.asarray(value), depth)
    return {"other": clip(f"an object of type {type(value).__name__}", 80)}


def _encode_float(number: float) -> Value:
    # Twelve digits keep generated files the same from one linear algebra library to the next.
    return float(f"{number:.12g}") if math.isfinite(number) else {"float": str(number)}


def _encode_array(array: np.ndarray, depth: int) -> Value:
    if array.size > MAX_ELEMENTS:
        return {"other": f"an array of shape {array.shape}"}
    if array.dtype.kind == "f" and array.dtype.name not in DTYPES:
        array = array.astype(float)
    dtype = "str" if array.dtype.kind == "U" else array.dtype.name
    if dtype not in DTYPES or array.ndim == 0:
        return encode(array.tolist(), depth + 1)
    data = array.ravel().tolist()
    if array.dtype.kind in "fU":
        data = list(map(_encode_float if array.dtype.kind == "f" else clip, data))
    return {"dtype": dtype, "shape": list(array.shape), "data": data}


def flaw(value: Value) -> str:
    """A description of the first part of an encoded value that encoding could not keep. Empty if it kept all."""
    if isinstance(value, dict):
        if "code" in value:
            return ""
        return value.get("other") or flaw(list(value.values()))
    if isinstance(value, list):
        return next(filter(None, map(flaw, value)), "")
    return f"a text of over {MAX_TEXT} characters" if isinstance(value, str) and len(value) > MAX_TEXT else ""


def decode(value: Value, code: Callable[[str], Any] = Code) -> Any:
    """The Python value for what `encode` gave. The source of a `Code` is passed to `code`, whose result is used."""
    match value:
        case list():
            return [decode(entry, code) for entry in value]
        case {"dtype": dtype, "shape": shape, "data": data} if dtype in DTYPES:
            return np.array(decode(data), dtype).reshape(shape)
        case {"tuple": entries}:
            return tuple(decode(entries, code))
        case {"set": entries}:
            return set(decode(entries))
        case {"dict": entries}:
            return dict(decode(entries, code))
        case {"float": text}:
            return float(text)
        case {"code": str(source)}:
            return code(source)
        case dict():
            return Other(clip(str(value["other"]), 80))
        case str():
            return clip(value)
    return value


def size(value: Any) -> int:
    """How many numbers a decoded value holds."""
    if isinstance(value, list | tuple | dict):
        return sum(map(size, value.values() if isinstance(value, dict) else value))
    return value.size if isinstance(value, np.ndarray) else 1


def show(value: Any) -> str:
    """A decoded value as a learner would type it."""
    if isinstance(value, np.ndarray):
        shown = np.array2string(value, 90, separator=", ", threshold=120, formatter={"all": _show_entry})
        return shown + ("  (uint8)" if value.dtype == np.uint8 else "")
    if isinstance(value, list | tuple):
        inner = clip(", ".join(show(entry) for entry in value[:40]), 1000)
        return f"[{inner}]" if isinstance(value, list) else f"({inner})"
    if isinstance(value, dict):
        entries = [(f"{show(key)}: ", show(entry)) for key, entry in list(value.items())[:40]]
        lines = ",\n".join(key + entry.replace("\n", "\n" + " " * len(key)) for key, entry in entries)
        return "{" + clip(lines, 1500).replace("\n", "\n ") + "}"
    if isinstance(value, Code):
        return value.source
    if isinstance(value, Other):
        return value.description
    return clip(repr(float(f"{value:.6g}") if isinstance(value, float) else value))


def _show_entry(entry: Any) -> str:
    return show(entry.item())
