"""The types of the protocol and the vectors, and their JSON forms.

The Python host loads this file under a target's own interpreter, so it uses only the standard library.
"""

from __future__ import annotations

import base64
import math
import operator
import os
import re
from collections.abc import Mapping
from typing import Any

Type = Any
"""A name from `SCALARS`, or what `list_of`, `optional` or `record` returns. It is JSON itself."""

U64, I64, BIGINT, INT, F64 = "u64", "i64", "bigint", "int", "f64"
BOOL, TEXT, BYTES, JSON, NOTHING = "bool", "text", "bytes", "json", "null"
DATASET, OUTPUT = "dataset", "output"

SCALARS = {
    U64: "an unsigned 64-bit integer, as a decimal string",
    I64: "a signed 64-bit integer, as a decimal string",
    BIGINT: "an integer of any size, as a decimal string; refuse one that your type cannot hold",
    INT: "an integer below 2^53 in size, as a JSON number",
    F64: 'a binary64 number, as a string that parses back exactly: "1.5", "-0.0", "NaN", "-Infinity"',
    BOOL: "true or false",
    TEXT: "a JSON string",
    BYTES: "bytes, as a padded base64 string",
    JSON: "any JSON value",
    NOTHING: "null",
    DATASET: "the path or URL of a dataset to read, as a string",
    OUTPUT: "the path of an empty folder to write into, as a string",
}

_INTEGER = re.compile(r"-?[0-9]{1,400}")
_FLOAT = re.compile(r"[-+]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]+)?|nan|inf|infinity)", re.I | re.A)


class WireError(ValueError):
    """A value does not have its declared type."""


def list_of(item: Type) -> Type:
    return {"list": item}


def optional(item: Type) -> Type:
    return {"optional": item}


def record(**fields: Type) -> Type:
    return {"record": fields}


def name_of(kind: Type) -> str:
    """Write a type as the documentation does: `[u64]`, `int?`, `{x: int, y: int}`."""
    if isinstance(kind, str):
        return kind
    if "list" in kind:
        return f"[{name_of(kind['list'])}]"
    if "optional" in kind:
        return f"{name_of(kind['optional'])}?"
    return "{" + ", ".join(f"{name}: {name_of(field)}" for name, field in kind["record"].items()) + "}"


def encode(kind: Type, value: Any) -> Any:
    """Return the JSON form of a Python value. A record may be a mapping, or a sequence in field order."""
    try:
        return _encode(kind, value)
    except (TypeError, KeyError, OverflowError):
        raise WireError(f"{value!r:.200} is not of type {name_of(kind)}") from None


def _encode(kind: Type, value: Any) -> Any:
    if kind in (U64, I64, BIGINT, INT) and not isinstance(value, bool):
        return operator.index(value) if kind == INT else str(operator.index(value))
    if kind == F64 and hasattr(value, "__float__"):
        number = float(value)
        if math.isfinite(number):
            return repr(number)
        return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"
    # numpy's booleans are not Python's, and numpy cannot be imported here.
    if kind == BOOL and type(value).__name__ in ("bool", "bool_"):
        return bool(value)
    if kind == TEXT and isinstance(value, str):
        return str(value)
    if kind == BYTES:
        return base64.b64encode(value).decode()
    if kind in (DATASET, OUTPUT):
        return os.fspath(value)
    if kind in (JSON, NOTHING):
        return value if kind == JSON else None
    if isinstance(kind, str):
        raise TypeError
    if "optional" in kind:
        return None if value is None else encode(kind["optional"], value)
    if isinstance(value, str):
        raise TypeError
    if "list" in kind:
        return [encode(kind["list"], item) for item in value]
    fields = kind["record"]
    if not isinstance(value, Mapping):
        if len(value) != len(fields):
            raise TypeError
        value = {name: value[index] for index, name in enumerate(fields)}
    return {
        name: encode(field, value.get(name) if _is_optional(field) else value[name])
        for name, field in fields.items()
    }


def decode(kind: Type, form: Any) -> Any:
    """Return the Python value of a JSON form. Records become dicts.

    Ranges are not checked: a word that comes back negative is a wrong answer, not a broken adapter.
    """
    if isinstance(kind, str):
        return _decode_scalar(kind, form)
    if "optional" in kind:
        return None if form is None else decode(kind["optional"], form)
    if "list" in kind and isinstance(form, list):
        return [decode(kind["list"], item) for item in form]
    if "record" in kind and isinstance(form, dict):
        for name, field in kind["record"].items():
            if name not in form and not _is_optional(field):
                raise WireError(f"{form!r:.200} lacks the field {name!r}")
        return {name: decode(field, form.get(name)) for name, field in kind["record"].items()}
    raise WireError(f"{form!r:.200} is not of type {name_of(kind)}")


def _decode_scalar(kind: str, form: Any) -> Any:
    if kind in (JSON, NOTHING):
        return form if kind == JSON else None
    if isinstance(form, str):
        if kind in (U64, I64, BIGINT) and _INTEGER.fullmatch(form):
            return int(form)
        if kind == F64 and _FLOAT.fullmatch(form):
            return float(form)
        if kind in (TEXT, DATASET, OUTPUT):
            return form
        if kind == BYTES:
            try:
                return base64.b64decode(form, validate=True)
            except ValueError:
                pass
    elif (kind, type(form)) in ((INT, int), (BOOL, bool)):
        return form
    raise WireError(f"{form!r:.200} is not {SCALARS[kind]}")


def _is_optional(kind: Type) -> bool:
    return isinstance(kind, dict) and "optional" in kind


def same(left: Any, right: Any) -> bool:
    """Whether two JSON forms are equal. Unlike `==`, this tells true from 1."""
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(left[key], right[key]) for key in left)
    return bool(left == right) and isinstance(left, bool) == isinstance(right, bool)
