"""A zarr's root metadata: the commit stamp, the role and the coverage envelope (§6.1, §7.1)."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass

from reference import units
from reference.mortie.hive.box import parse_box
from reference.mortie.hive.documents import Document, is_integer, object_at
from reference.mortie.hive.ids import order_of_id
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.ranges import MOC_SPEC
from reference.mortie.layout import MAX_ORDER
from reference.mortie.requirements.coverage import ENCODING, ENVELOPE, ENVELOPE_ORDER
from reference.mortie.requirements.hive import CURRENT_VERSION
from reference.requirement import Rejected

METADATA_NAME = "zarr.json"
STAMP_KEY = "morton_hive_commit"
OVERVIEW, COLUMN = "overview", "column"
BITMAP, FULL = "bitmap", "full"
VERSION_PREFIX = "run-"

_VERSION_NAME = re.compile(rf"{VERSION_PREFIX}[^/\\\0]*")


def stamp_of(metadata: Document) -> Document | None:
    """Return the stamp, or None for debris."""
    stamp = object_at(metadata, "attributes").get(STAMP_KEY)
    return stamp if isinstance(stamp, dict) else None


def role_of(metadata: Document) -> str | None:
    """Return OVERVIEW or COLUMN, or None for a source leaf."""
    role = object_at(metadata, "attributes").get("role")
    return str(role) if role in (OVERVIEW, COLUMN) else None


def version_of(stamp: Document) -> str:
    """Return the folder inside the leaf that holds its data, which is "" unless the leaf is versioned."""
    current = stamp.get("current")
    if current is None:
        return ""
    if not isinstance(current, str) or not _VERSION_NAME.fullmatch(current):
        raise Rejected(CURRENT_VERSION, "current is not the name of a run-* folder", actual=current)
    return current


def combined_hash(digests: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(sorted(digests)).encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class Envelope:
    members: list[str]
    """Of the box."""
    depth: int
    encoding: str | None
    """BITMAP or FULL, or None where there is only the box."""


def parse_envelope(stamp: Document, manifest: Manifest, shard: str) -> Envelope:
    coverage = stamp.get("coverage")
    if not isinstance(coverage, dict):
        raise Rejected(ENVELOPE, "the stamp has no coverage object", actual=coverage)
    if coverage.get("spec") != MOC_SPEC:
        raise Rejected(ENVELOPE, f"coverage.spec is not {MOC_SPEC}", MOC_SPEC, coverage.get("spec"))
    encoding = coverage.get("encoding")
    if encoding not in (BITMAP, FULL, None):
        raise Rejected(ENCODING, "coverage.encoding is not one for a leaf", [BITMAP, FULL], encoding)
    cell_order = _cell_order(coverage.get("cell_order", manifest.cell_order), manifest, order_of_id(shard))
    members = parse_box(coverage.get("box"), shard, cell_order)
    return Envelope(members, cell_order - order_of_id(shard), encoding)


def _cell_order(order: object, manifest: Manifest, shard_order: int) -> int:
    if not is_integer(order) or not shard_order <= order <= MAX_ORDER:
        message = f"coverage.cell_order is not an integer from {shard_order} to {MAX_ORDER}"
        raise Rejected(ENVELOPE_ORDER, message, manifest.cell_order, order, unit=units.ORDER)
    # The manifest speaks only for leaves at its own shard order.
    if shard_order == manifest.shard_order and order != manifest.cell_order:
        raise Rejected(
            ENVELOPE_ORDER,
            "coverage.cell_order is not the manifest's",
            manifest.cell_order,
            order,
            unit=units.ORDER,
        )
    return order
