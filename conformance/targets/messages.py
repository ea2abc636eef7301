"""The lines of the protocol, as `protocol.schema.json` describes them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from conformance.suite.engine.index import Signature
from conformance.targets.process import Incident
from reference.jsontext import NotJson, parse_json
from reference.limits import OverLimit

PROTOCOL = 1
Status = Literal["ok", "rejected", "unsupported", "error", "incident"]
_STATUSES = ("ok", "rejected", "unsupported", "error")


class Reply(NamedTuple):
    """What became of one item. `incident` is ours: the target gave no usable answer at all."""

    status: Status
    value: Any
    """The result in its JSON form, or else the reason."""


@dataclass(frozen=True)
class Hello:
    name: str
    version: str
    operations: tuple[str, ...]
    """Entry points: an operation's name, alone or followed by `__` and a label."""
    capabilities: frozenset[str] | None
    """None claims every capability that is not optional."""
    ignored: tuple[str, ...] = ()
    """Functions of a `.py` target that are named after no operation."""
    columns: bool = False
    """Whether it takes requests of the type `columns`."""
    limits: Mapping[str, Any] = field(default_factory=dict)
    """As sent. An adapter that is older than this key may mean something else by it."""


def line_of(message: Mapping[str, Any]) -> bytes:
    return json.dumps(message, separators=(",", ":"), check_circular=False).encode()


def greeting(operations: Iterable[Signature]) -> dict[str, Any]:
    signatures = {each.name: {"parameters": each.parameters, "result": each.result} for each in operations}
    return {"type": "hello", "protocol": PROTOCOL, "operations": signatures}


def parse_line(line: bytes) -> dict[str, Any] | None:
    """Return the JSON object on a line, or None if it holds anything else."""
    try:
        message = parse_json(line)
    except (NotJson, OverLimit):
        return None
    return message if isinstance(message, dict) else None


def is_hello(message: Mapping[str, Any]) -> bool:
    return "protocol" in message or message.keys() == {"error"}


def read_hello(message: Mapping[str, Any]) -> Hello:
    if "protocol" not in message:
        raise Incident(f"could not start: {str(message.get('error'))[:600]}")
    if message["protocol"] != PROTOCOL or message["protocol"] is True:
        raise Incident(f"speaks protocol {message['protocol']!r:.40}, and this release speaks {PROTOCOL}")
    for key in ("name", "version"):
        if not isinstance(message.get(key), str):
            raise Incident(f'answered hello without a string "{key}"')
    capabilities = frozenset(_names(message, "capabilities")) if "capabilities" in message else None
    ignored = _names(message, "ignored") if "ignored" in message else ()
    operations, columns = _names(message, "operations"), message.get("columns") is True
    limits = message["limits"] if isinstance(message.get("limits"), dict) else {}
    return Hello(message["name"], message["version"], operations, capabilities, ignored, columns, limits)


def _names(message: Mapping[str, Any], key: str) -> tuple[str, ...]:
    names = message.get(key)
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise Incident(f'answered hello without a list of strings "{key}"')
    return tuple(dict.fromkeys(names))


def read_results(message: Mapping[str, Any], count: int) -> list[Reply]:
    results = message.get("results")
    if not isinstance(results, list):
        raise Incident('answered without a list "results"')
    if len(results) != count:
        raise Incident(f"gave {len(results)} results for {count} items")
    return [_read_result(result) for result in results]


def _read_result(result: Any) -> Reply:
    if isinstance(result, dict) and len(result) == 1:
        ((status, value),) = result.items()
        if status in _STATUSES:
            return Reply(status, value)
    return Reply("error", f"{result!r:.200} is not an object with exactly one of {', '.join(_STATUSES)}")
