"""The requirement that a difference in a tile is about, whichever case it showed in."""

import re

from reference.requirement import Requirement
from reference.stt.requirements import frame, payload

_SUBJECTS = {
    "property": payload.PROPERTY_TYPES,
    "columns": payload.PROPERTY_TYPES,
    "ids": payload.CORE_TYPES,
    "start_time": payload.CORE_TYPES,
    "end_time": payload.CORE_TYPES,
    "kind": payload.GEOMETRY,
    "geometry": payload.GEOMETRY,
    "vertex_time": frame.VERTEX_TIME_FORMS,
    "vertex_value": payload.VERTEX_LISTS,
    "vertex_value_matrix": payload.MATRIX,
    "value_buckets": payload.MATRIX,
    "triangles": payload.TRIANGLES,
    "part_offsets": frame.PART_OFFSETS,
    "layers": frame.LAYOUT,
}
_NAMED = re.compile(r": wrong (\w+)| (layers) are not the right ones")


def subject_of(message: str) -> Requirement | None:
    """`message` is that of a miss from `comparison`."""
    named = _NAMED.search(message)
    return _SUBJECTS.get(named[1] or named[2]) if named else None
