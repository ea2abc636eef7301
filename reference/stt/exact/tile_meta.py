"""The TILE_META section (section 5.2.2)."""

import json
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from reference import units
from reference.jsontext import NotJson, parse_json
from reference.requirement import Rejected
from reference.stt import limits
from reference.stt.constants import I64_MAX, U32_MAX
from reference.stt.faults import Report, brief, ignore
from reference.stt.requirements import frame as rules
from reference.stt.requirements import payload
from reference.stt.requirements.manifest import UNKNOWN_EXTENSION

_STRINGS = re.compile(rb'"(?:[^"\\]++|\\.)*+"')
_TIME_FORMS = {"st": ("u32",), "et": ("dur32", "zero")}


class Affine(NamedTuple):
    origin: float
    step: float


class Form(NamedTuple):
    """Which encodings a layer uses, without the numbers that vary from tile to tile."""

    compact_start: bool
    end: str | None
    quantized: tuple[str, ...]
    quantized_vertex_values: tuple[str, ...]
    layer_anchored: bool
    feature_anchored: bool
    has_buckets: bool


@dataclass(frozen=True)
class TileMeta:
    et: str | None = None
    qa: Mapping[str, Affine] = field(default_factory=dict)
    sorted: bool = False
    st: str | None = None
    t0: int | None = None
    vb: int | None = None
    vq: Mapping[str, Affine] = field(default_factory=dict)
    vt: tuple[int, int] | None = None
    vtf: int | None = None

    @property
    def form(self) -> Form:
        present = (value is not None for value in (self.vt, self.vtf, self.vb))
        return Form(self.st is not None, self.et, tuple(self.qa), tuple(self.vq), *present)


def encode_tile_meta(document: Mapping[str, Any]) -> bytes:
    return json.dumps(document, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def decode_tile_meta(data: bytes | None, report: Report = ignore) -> TileMeta:
    if data is None:
        report(Rejected(rules.META_JSON, "the layer has no TILE_META section"))
        return TileMeta()
    limits.TILE_META_BYTES.check(len(data))
    try:
        document = parse_json(data)
    except NotJson as error:
        raise Rejected(rules.META_JSON, f"TILE_META is not JSON: {error.cause}") from None
    if not isinstance(document, dict):
        raise Rejected(rules.META_JSON, "TILE_META is not a JSON object", actual=brief(document))
    _require_time_forms(document)
    for key, (fits, expected) in _TYPES.items():
        if key in document and not fits(document[key]):
            raise Rejected(rules.META_JSON, f"TILE_META's {key} is mistyped", expected, brief(document[key]))
    known = {key: value for key, value in document.items() if key in _TYPES or key in _TIME_FORMS}
    for key in known.keys() & {"qa", "vq"}:
        known[key] = {name: Affine(*map(float, affine)) for name, affine in known[key].items()}
    if "vt" in known:
        known["vt"] = tuple(known["vt"])
    meta = TileMeta(**known)
    _require_steps(meta)
    _check_spelling(data, document, report)
    if unknown := sorted(document.keys() - known.keys()):
        report(Rejected(UNKNOWN_EXTENSION, f"TILE_META has the unknown keys {brief(unknown)}"))
    return meta


def is_number(value: object) -> bool:
    """Whether a JSON value is a number that a float holds."""
    return math.isfinite(value) if type(value) is float else type(value) is int and abs(value) < 1 << 1023


def _is_time(value: object) -> bool:
    return type(value) is int and -I64_MAX - 1 <= value <= I64_MAX


def _is_count(value: object) -> bool:
    return type(value) is int and 0 <= value <= U32_MAX


def _is_pair(value: object, first: Callable[[object], bool], second: Callable[[object], bool]) -> bool:
    return isinstance(value, list) and len(value) == 2 and first(value[0]) and second(value[1])


def _are_affines(value: object) -> bool:
    return isinstance(value, dict) and all(_is_pair(item, is_number, is_number) for item in value.values())


_TYPES: dict[str, tuple[Callable[[object], bool], str]] = {
    "qa": (_are_affines, "{column: [o, s]}"),
    "sorted": (lambda value: isinstance(value, bool), "true"),
    "t0": (_is_time, "a 64-bit integer"),
    "vb": (_is_count, "a 32-bit count"),
    "vq": (_are_affines, "{column: [o, s]}"),
    "vt": (lambda value: _is_pair(value, _is_time, _is_count), "[origin, step] in integers"),
    "vtf": (_is_count, "a 32-bit step"),
}


def _require_time_forms(document: Mapping[str, Any]) -> None:
    for key, forms in _TIME_FORMS.items():
        if key in document and document[key] not in forms:
            message = f"TILE_META's {key} names an unknown form"
            raise Rejected(rules.TIME_FORM_KNOWN, message, " or ".join(forms), brief(document[key]))
    if "st" in document and not _is_time(document.get("t0")):
        raise Rejected(rules.ST_NEEDS_T0, "TILE_META has st without an integer t0")


def _require_steps(meta: TileMeta) -> None:
    if meta.vt is not None and meta.vtf is not None:
        raise Rejected(rules.VT_VTF_EXCLUSIVE, "TILE_META has both vt and vtf")
    if (meta.vt[1] if meta.vt else meta.vtf) == 0:
        raise Rejected(
            rules.VERTEX_TIME_FORMS, "the vertex time step is 0", "at least 1", 0, unit=units.MILLISECONDS
        )
    if meta.vb == 0:
        raise Rejected(payload.MATRIX, "TILE_META's vb is 0", "at least 1", 0, unit=units.VALUES)


def _check_spelling(data: bytes, document: Mapping[str, Any], report: Report) -> None:
    """Numbers are not compared, since languages print one float in different ways."""
    punctuation = _STRINGS.sub(b"", data)
    objects = _objects_in(document)
    if len(b"".join(punctuation.split())) < len(punctuation):
        report(Rejected(rules.META_CANONICAL, "TILE_META has whitespace", actual=brief(data.decode())))
    elif punctuation.count(b":") > sum(map(len, objects)):
        report(Rejected(rules.META_CANONICAL, "TILE_META repeats a key", actual=brief(data.decode())))
    elif unsorted := [list(keys) for keys in objects if list(keys) != sorted(keys)]:
        report(Rejected(rules.META_CANONICAL, "TILE_META's keys are not sorted", actual=brief(unsorted[0])))
    if empty := [key for key in ("qa", "vq") if document.get(key) == {}]:
        report(Rejected(rules.META_KEYS_USED, f"TILE_META has an empty {empty[0]}"))


def _objects_in(document: object) -> list[dict[str, Any]]:
    values = [document]
    for value in values:
        values += value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [value for value in values if isinstance(value, dict)]
