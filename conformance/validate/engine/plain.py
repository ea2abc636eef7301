"""Units and their results as JSON. Unlike a pickle, reading one back runs no code that it names."""

import json
import sys
from array import array
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

import numpy as np

from conformance.catalogue import requirements
from reference.requirement import Requirement

_HOMES = ("conformance.validate.", "conformance.report.findings", "reference.")
"""Where the classes in a result are declared."""
_SCALARS = frozenset({str, int, float, bool, type(None)})


class NotPlain(ValueError):
    """A value that has no such form, or JSON that is the form of none."""


def to_text(value: object) -> str:
    """Equal values give equal text in every process."""
    return json.dumps(_form(value), separators=(",", ":"))


def from_text(text: str) -> Any:
    try:
        return _value(json.loads(text))
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        raise NotPlain(str(error)) from None


def _form(value: Any) -> Any:
    """A scalar stands for itself, and all else is a list that starts with its type."""
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind in (list, tuple):
        return [kind.__name__, *_forms(value)]
    if kind in (set, frozenset):
        return [kind.__name__, *sorted(_forms(value), key=repr)]
    if kind in (dict, Counter):
        return [kind.__name__, _form(list(value)), _form(list(value.values()))]
    if kind is bytes:
        return ["bytes", b64encode(value).decode()]
    if kind is array:
        return ["array", value.typecode, _form(value.tobytes())]
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
        return ["numpy", value.dtype.str, _form(value.shape), _form(value.tobytes())]
    if kind is Requirement:
        return ["requirement", value.id]
    return ["object", kind.__module__, kind.__qualname__, *_forms(_parts(value))]


def _forms(values: Any) -> Any:
    return values if _SCALARS.issuperset(map(type, values)) else map(_form, values)


def _parts(value: Any) -> list[Any]:
    if isinstance(value, Enum):
        return [value.value]
    if isinstance(value, tuple):
        return list(value)
    if is_dataclass(value):
        return [getattr(value, each.name) for each in fields(value)]
    raise NotPlain(f"a {type(value).__name__} is not plain data")


def _value(form: Any) -> Any:
    if type(form) in _SCALARS:
        return form
    name, *parts = form
    return _MAKERS[name](parts if _SCALARS.issuperset(map(type, parts)) else list(map(_value, parts)))


def _numpy(dtype: str, shape: tuple[int, ...], data: bytes) -> Any:
    return np.frombuffer(data, dtype).reshape(shape).copy()[()]


def _object(module: str, name: str, *parts: Any) -> Any:
    kind = vars(sys.modules[module])[name]
    if not (isinstance(kind, type) and kind.__module__.startswith(_HOMES)):
        raise NotPlain(f"{name} is no part of a result")
    if issubclass(kind, Enum):
        return kind(*parts)
    if issubclass(kind, tuple):
        return tuple.__new__(kind, parts)
    made: Any = object.__new__(kind)
    for each, part in zip(fields(made), parts, strict=True):
        object.__setattr__(made, each.name, part)
    return made


_MAKERS: dict[str, Callable[[list[Any]], Any]] = {
    "list": list,
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "dict": lambda parts: dict(zip(*parts, strict=True)),
    "Counter": lambda parts: Counter(dict(zip(*parts, strict=True))),
    "bytes": lambda parts: b64decode(*parts),
    "array": lambda parts: array(*parts),
    "numpy": lambda parts: _numpy(*parts),
    "requirement": lambda parts: requirements()[parts[0]],
    "object": lambda parts: _object(*parts),
}
