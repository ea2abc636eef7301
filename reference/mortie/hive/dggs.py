"""The dggs block and the convention entry (§5), and the latitude marker (§9)."""

from collections.abc import Iterable, Iterator

from reference import units
from reference.mortie.hive.documents import Document, is_integer
from reference.mortie.requirements import dggs as rules
from reference.requirement import Level, Rejected

MORTON = "morton"
"""The name of the grid and of its coordinate."""
AUTHALIC, SPHERICAL = LATITUDES = ("authalic-wgs84", "geodetic-spherical")
CONVENTION_UUID = "3e22156d-ea9e-4e01-95fe-e3809a4b41e7"

_SPEC_URL = "https://github.com/espg/mortie/blob/main/docs/specification.md"


def dggs_attributes(order: int, latitude: str = AUTHALIC) -> Document:
    """Return the attributes of a group of cell arrays."""
    _check_token(latitude)
    entry = {
        "schema_url": f"{_SPEC_URL}#dggs-attrs",
        "spec_url": _SPEC_URL,
        "uuid": CONVENTION_UUID,
        "name": "morton-dggs",
        "description": "Packed-u64 morton (HEALPix) DGGS convention",
    }
    block = {
        "name": MORTON,
        "coordinate": MORTON,
        "latitude": latitude,
        "refinement_level": order,
        "spatial_dimension": "cells",
    }
    return {"zarr_conventions": [entry], "dggs": block}


def parse_dggs(attributes: Document, order: int | None = None) -> str | None:
    """Return the latitude convention, or None if it is not recorded. Refuse the first breach of a MUST."""
    for fault in dggs_faults(attributes, order):
        if fault.requirement.level is Level.MUST:
            raise fault
    return latitude_of(attributes)


def latitude_of(attributes: Document) -> str | None:
    block = attributes.get("dggs")
    return block["latitude"] if isinstance(block, dict) and block.get("latitude") in LATITUDES else None


def dggs_faults(attributes: Document, order: int | None = None) -> Iterator[Rejected]:
    """`order` is that of the group's cells, where it is known."""
    block = attributes.get("dggs")
    if not isinstance(block, dict):
        yield Rejected(rules.BLOCK, "the group of cell arrays has no dggs block")
        return
    if block.get("name") != MORTON:
        yield Rejected(rules.GRID_NAME, "dggs.name is not morton", MORTON, block.get("name"))
    if block.get("coordinate") != MORTON:
        yield Rejected(rules.COORDINATE, "dggs.coordinate is not morton", MORTON, block.get("coordinate"))
    if not _has_entry(attributes.get("zarr_conventions")):
        yield Rejected(rules.CONVENTION_ENTRY, "zarr_conventions has no morton entry", CONVENTION_UUID)
    for key in sorted(block.keys() & {"kind", "resolution"}):
        yield Rejected(rules.NO_KIND_FIELD, f"the dggs block has a {key} field", actual=block[key])
    level = block.get("refinement_level")
    if order is not None and level is not None and not (is_integer(level) and level == order):
        yield Rejected(
            rules.REFINEMENT_LEVEL,
            "dggs.refinement_level is not the group's order",
            order,
            level,
            unit=units.ORDER,
        )
    if block.get("latitude") is None:
        yield Rejected(rules.LATITUDE_MARKER, "the dggs block does not record its latitude convention")
    elif block["latitude"] not in LATITUDES:
        yield _unknown_token(block["latitude"])


def common_latitude(latitudes: Iterable[str]) -> str | None:
    """Return the convention of covers that are to be combined, or None if there are none."""
    found = set(latitudes)
    for latitude in found:
        _check_token(latitude)
    if len(found) > 1:
        raise Rejected(rules.ONE_CONVENTION, f"{AUTHALIC} and {SPHERICAL} cells cannot be combined")
    return next(iter(found), None)


def _has_entry(entries: object) -> bool:
    return isinstance(entries, list) and any(
        isinstance(entry, dict) and entry.get("uuid") == CONVENTION_UUID for entry in entries
    )


def _check_token(latitude: str) -> None:
    if latitude not in LATITUDES:
        raise _unknown_token(latitude)


def _unknown_token(latitude: object) -> Rejected:
    return Rejected(rules.LATITUDE_TOKEN, "the latitude convention is unknown", list(LATITUDES), latitude)
