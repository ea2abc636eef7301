"""The types of the protocol and the vectors, and their JSON forms.

The Python host loads this file under a target's own interpreter, so it uses only the standard library.
"""

from __future__ import annotations

import base64
import math
import operator
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from typing import Any

Type = Any
"""A name from `SCALARS`, or what `list_of`, `optional` or `record` returns. It is JSON itself."""
Convert = Callable[[Any], Any]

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

_MISFITS = (TypeError, KeyError, OverflowError)
_LONG, _MOST_DIGITS = 24, 400
_NUMBERS: dict[str, tuple[Convert, bytes]] = {
    **dict.fromkeys((U64, I64), (int, b"-0123456789")),
    F64: (float, b"+-.0123456789eENaInfity"),
}
_INTEGER = re.compile(rf"-?[0-9]{{1,{_MOST_DIGITS}}}")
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
        return _encoder(kind)(value)
    except _MISFITS:
        # Once more, slowly, to name the part that does not fit.
        _checked(kind)(value)
        raise WireError(f"{value!r:.200} is not of type {name_of(kind)}") from None


def decode(kind: Type, form: Any) -> Any:
    """Return the Python value of a JSON form. Records become dicts.

    Ranges are not checked: a word that comes back negative is a wrong answer, not a broken adapter.
    """
    return _decoder(kind)(form)


# A type is turned into a function once for a whole value, which may have millions of parts.
def _encoder(kind: Type, of_part: Callable[[Type], Convert] | None = None) -> Convert:
    of_part = of_part or _encoder
    if isinstance(kind, str):
        return _ENCODERS[kind]
    if "optional" in kind:
        return _or_null(of_part(kind["optional"]))
    if "list" in kind:
        return _list_encoder(kind["list"], of_part(kind["list"]))
    return _record_encoder(kind["record"], of_part)


def _checked(kind: Type) -> Convert:
    convert = _encoder(kind, _checked)

    def checked(value: Any) -> Any:
        try:
            return convert(value)
        except _MISFITS:
            raise WireError(f"{value!r:.200} is not of type {name_of(kind)}") from None

    return checked


def _or_null(convert: Convert) -> Convert:
    return lambda value: None if value is None else convert(value)


def _list_encoder(item: Type, convert: Convert) -> Convert:
    at_once = {U64: str, I64: str, INT: int}.get(item) if isinstance(item, str) else None

    def encode_list(value: Any) -> Any:
        if isinstance(value, str):
            raise TypeError
        if at_once and type(value) is list and len(value) >= _LONG and set(map(type, value)) == {int}:
            return list(map(at_once, value))
        return [convert(each) for each in value]

    return encode_list


def _fields(fields: Mapping[str, Type], converter: Callable[[Type], Convert]) -> Convert:
    """Convert a mapping's fields. A `KeyError` names one that it must have and lacks."""
    needed = [(name, converter(kind)) for name, kind in fields.items() if not _is_optional(kind)]
    others = [(name, converter(kind["optional"])) for name, kind in fields.items() if _is_optional(kind)]
    blank = dict.fromkeys(fields)

    def convert_fields(given: Any) -> Any:
        found = blank.copy()
        for name, convert in needed:
            found[name] = convert(given[name])
        for name, convert in others:
            if (value := given.get(name)) is not None:
                found[name] = convert(value)
        return found

    return convert_fields


def _record_encoder(fields: Mapping[str, Type], of_part: Callable[[Type], Convert]) -> Convert:
    convert = _fields(fields, of_part)

    def encode_record(value: Any) -> Any:
        if type(value) is dict or isinstance(value, Mapping):
            return convert(value)
        if isinstance(value, str) or len(value) != len(fields):
            raise TypeError
        return convert({name: value[index] for index, name in enumerate(fields)})

    return encode_record


def _encode_int(value: Any) -> int:
    if isinstance(value, bool):
        raise TypeError
    return operator.index(value)


def _encode_decimal(value: Any) -> str:
    return str(value if type(value) is int else _encode_int(value))


_digits_of: Convert = lru_cache(maxsize=4096)(repr)


def _encode_float(value: Any) -> str:
    if type(value) is not float:
        if not hasattr(value, "__float__"):
            raise TypeError
        value = float(value)
    if math.isfinite(value):
        # To the cache, 0.0 and -0.0 are one.
        return _digits_of(value) if value else repr(value)
    return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"


def _encode_bool(value: Any) -> bool:
    # numpy's booleans are not Python's, and numpy cannot be imported here.
    if type(value).__name__ not in ("bool", "bool_"):
        raise TypeError
    return bool(value)


def _encode_text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return str(value)


_AS_THEY_ARE: dict[str, Convert] = {JSON: lambda value: value, NOTHING: lambda value: None}
_ENCODERS: dict[str, Convert] = {
    **dict.fromkeys((U64, I64, BIGINT), _encode_decimal),
    INT: _encode_int,
    F64: _encode_float,
    BOOL: _encode_bool,
    TEXT: _encode_text,
    BYTES: lambda value: base64.b64encode(value).decode(),
    **dict.fromkeys((DATASET, OUTPUT), os.fspath),
    **_AS_THEY_ARE,
}


def _decoder(kind: Type) -> Convert:
    if isinstance(kind, str):
        return _DECODERS[kind]
    if "optional" in kind:
        return _or_null(_decoder(kind["optional"]))
    if "list" in kind:
        item = _decoder(kind["list"])

        def decode_list(form: Any) -> Any:
            if not isinstance(form, list):
                raise WireError(f"{form!r:.200} is not of type {name_of(kind)}")
            if len(form) >= _LONG:
                with suppress(TypeError, ValueError):
                    return _numbers(kind["list"], form)
            return list(map(item, form))

        return decode_list
    convert = _fields(kind["record"], _decoder)

    def decode_record(form: Any) -> Any:
        if not isinstance(form, dict):
            raise WireError(f"{form!r:.200} is not of type {name_of(kind)}")
        try:
            return convert(form)
        except KeyError as lacking:
            raise WireError(f"{form!r:.200} lacks the field {lacking}") from None

    return decode_record


def _numbers(kind: Type, forms: list[Any]) -> list[Any]:
    """Decode numbers, or lists of them, all at once. For anything else, raise `TypeError` or `ValueError`."""
    if isinstance(kind, dict) and "list" in kind and set(map(type, forms)) == {list}:
        items = iter(_numbers(kind["list"], list(chain.from_iterable(forms))))
        return [list(islice(items, len(form))) for form in forms]
    if kind == INT and set(map(type, forms)) == {int}:
        return list(forms)
    convert, letters = _NUMBERS.get(kind, (None, b""))
    # Python's parsers also take spaces, underscores and the digits of other scripts.
    if not convert or "".join(forms).encode().translate(None, letters) or max(map(len, forms)) > _MOST_DIGITS:
        raise ValueError
    return list(map(convert, forms))


def _scalar_decoder(
    kind: str, held_as: type, convert: Convert, looks_right: Convert | None = None
) -> Convert:
    def decode_scalar(form: Any) -> Any:
        if type(form) is held_as and (looks_right is None or looks_right(form)):
            try:
                return convert(form)
            except ValueError:
                pass
        raise WireError(f"{form!r:.200} is not {SCALARS[kind]}")

    return decode_scalar


_DECODERS: dict[str, Convert] = {
    **{kind: _scalar_decoder(kind, str, int, _INTEGER.fullmatch) for kind in (U64, I64, BIGINT)},
    **{kind: _scalar_decoder(kind, str, str) for kind in (TEXT, DATASET, OUTPUT)},
    INT: _scalar_decoder(INT, int, int),
    F64: _scalar_decoder(F64, str, float, _FLOAT.fullmatch),
    BOOL: _scalar_decoder(BOOL, bool, bool),
    BYTES: _scalar_decoder(BYTES, str, lambda form: base64.b64decode(form, validate=True)),
    **_AS_THEY_ARE,
}


def _is_optional(kind: Type) -> bool:
    return isinstance(kind, dict) and "optional" in kind


def same(left: Any, right: Any) -> bool:
    """Whether two JSON forms are equal. Unlike `==`, this tells true from 1."""
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(left[key], right[key]) for key in left)
    return bool(left == right) and isinstance(left, bool) == isinstance(right, bool)
