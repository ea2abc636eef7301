"""Reading the store's JSON objects, and writing them the same way on every machine."""

import json
from typing import Any, TypeGuard

from reference.jsontext import NotJson, parse_json
from reference.requirement import Rejected, Requirement

Document = dict[str, Any]


def parse_object(data: bytes, requirement: Requirement, allow_nan: bool = False) -> Document:
    try:
        document = parse_json(data, allow_nan)
    except NotJson as error:
        raise Rejected(requirement, f"it is not JSON: {error}") from None
    if not isinstance(document, dict):
        raise Rejected(requirement, "it is not a JSON object")
    return document


def dump(document: object) -> bytes:
    return json.dumps(document, separators=(",", ":")).encode()


def is_integer(value: object) -> TypeGuard[int]:
    """JSON's true and false are not numbers, though Python's are."""
    return type(value) is int


def object_at(document: Document, key: str) -> Document:
    """Return the object under `key`, or an empty one if anything else is there."""
    value = document.get(key)
    return value if isinstance(value, dict) else {}


def join(*parts: str) -> str:
    """Make a key of parts, of which any may be the root, ""."""
    return "/".join(part for part in parts if part)
