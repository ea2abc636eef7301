"""The ways in which JSON (RFC 8259) and ISO 8601 let one value be written, and keys that no reader knows."""

import json
import re
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta, timezone
from functools import reduce
from typing import Any

from reference.mortie.hive.documents import Document, dump

_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_AWKWARD_TEXT = 'a\0b "quoted" \\ }],{ // /* \t\n \u2028 \ufeff é 雪 \U0001f30d \U0010ffff \\u0041 \\'


def _reversed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _reversed(value[key]) for key in reversed(value)}
    return [_reversed(item) for item in value] if isinstance(value, list) else value


def _escaped(document: Document) -> bytes:
    def escape(string: re.Match[str]) -> str:
        units = json.loads(string[0]).encode("utf-16-be").hex(" ", 2).upper().split()
        return '"' + "".join(f"\\u{unit}" for unit in units) + '"'

    return _STRING.sub(escape, dump(document).decode()).encode()


def _spaced(document: Document) -> bytes:
    text = json.dumps(document, indent="\t", separators=(" ,", " :  "))
    return f" \n{text}\n\n".replace("\n", "\r\n").encode()


SPELLINGS: Mapping[str, Callable[[Document], bytes]] = {
    "compact": dump,
    "indented": lambda document: json.dumps(document, indent=2, sort_keys=True).encode() + b"\n",
    "tabs-and-crlf": _spaced,
    "keys-reversed": lambda document: dump(_reversed(document)),
    "utf-8": lambda document: json.dumps(document, ensure_ascii=False).encode(),
    "slashes-escaped": lambda document: dump(document).replace(b"/", b"\\/"),
    "all-escaped": _escaped,
}


def _in_zone(minutes: int) -> Callable[[datetime], str]:
    return lambda time: time.astimezone(timezone(timedelta(minutes=minutes))).isoformat()


def _zulu(fraction: str) -> Callable[[datetime], str]:
    return lambda time: time.isoformat().replace("+00:00", f"{fraction}Z")


TIMES: Mapping[str, Callable[[datetime], str]] = {
    "utc": _in_zone(0),
    "zulu": _zulu(""),
    "milliseconds": _zulu(".000"),
    "nanoseconds": _zulu(".000000000"),
    "east": _in_zone(345),
    "west": _in_zone(-570),
}

_DECOYS = {
    "spec": "morton-hive/9",
    "shard_order": 7,
    "cell_order": 8,
    "path_grouping": 9,
    "role": "overview",
    "encoding": "full",
    "latitude": "geodetic-spherical",
    "current": "run-none-0",
    "morton_hive_commit": {"complete": True},
}

UNKNOWN_KEYS: Mapping[str, Document] = {
    "none": {},
    "known-names-inside": {"history": [_DECOYS], "previous": _DECOYS, "note": json.dumps(_DECOYS)},
    "known-names-in-capitals": {key.title(): value for key, value in _DECOYS.items()},
    "known-names-extended": {
        name: value for key, value in _DECOYS.items() for name in (f"old_{key}", f"{key}_old", f"{key}\0")
    },
    "javascript-names": {"__proto__": _DECOYS, "constructor": None, "hasOwnProperty": 1, "length": 0, "": 0},
    "text": {"title": _AWKWARD_TEXT, _AWKWARD_TEXT: ""},
    "numbers": {"numbers": [-1, -0.0, 0.5, 1e-7, 1.5e300, 5e-324, 2**53 + 1, -(2**63), 2**64 - 1, 10**30]},
    "other-values": {"null": None, "true": True, "false": False, "list": [[], {}, None], "object": {}},
    "nested": {"tree": reduce(lambda inner, _: {"a": [inner]}, range(20), dict[str, Any]())},
}
"""What a writer may add to an object whose keys the text does not close."""
