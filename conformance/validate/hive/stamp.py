"""The fields of a commit stamp, and the version that it points to."""

from contextlib import suppress

from conformance.validate.hive.contents import Contents
from conformance.validate.hive.hierarchy import check_group_document, metadata_at
from conformance.validate.hive.site import Site
from reference.mortie.exact.strings import to_decimal
from reference.mortie.hive.documents import Document, is_integer, parse_object
from reference.mortie.hive.ids import is_id
from reference.mortie.hive.manifest import SPECS, Manifest
from reference.mortie.hive.names import sidecar_name
from reference.mortie.hive.stamps import METADATA_NAME, VERSION_PREFIX, stamp_of, version_of
from reference.mortie.hive.windows import ALL, parse_time, parse_time_range, render_time
from reference.mortie.limits import METADATA_BYTES
from reference.mortie.requirements import hive as rules
from reference.requirement import Rejected
from reference.storage import Missing

EDGE_SLACK_SECONDS = 2
"""zagg converts window edges to about a leap second, and stamps round to the second."""


def check_stamp(site: Site, manifest: Manifest, stamp: Document, label: str | None) -> None:
    """`label` is the one in the zarr's name: `all` for all of time, and None if it is not known."""
    site.check(rules.STAMP_COMPLETE, rules.STAMP_FIELDS)
    if stamp.get("complete") is False:
        site.fault(rules.STAMP_COMPLETE, "the stamp says that the leaf is incomplete", True, False)
    if unfit := _unfit_fields(manifest, stamp):
        site.fault(rules.STAMP_FIELDS, f"missing or wrong in the stamp: {', '.join(unfit)}", actual=unfit)
    if label is None:
        site.findings.skip("The window and time_range of a misnamed overview or column")
        return
    site.check(rules.STAMP_WINDOW)
    if stamp.get("window") not in (label, None):
        site.fault(
            rules.STAMP_WINDOW, "the stamp's window is not the one in the name", label, stamp["window"]
        )
    elif stamp.get("time_range") is not None:
        _check_time_range(site, manifest, stamp, label)


def _unfit_fields(manifest: Manifest, stamp: Document) -> Document:
    # zagg stamps /2 exactly when there is a window; the text would have the store's own version.
    specs = (SPECS[manifest.version], SPECS[2 if manifest.windowed else 1])
    fits = {
        "spec": stamp.get("spec") in specs,
        "complete": isinstance(stamp.get("complete"), bool),
        "cells_with_data": is_integer(cells := stamp.get("cells_with_data")) and cells >= 0,
        "granule_count": is_integer(granules := stamp.get("granule_count")) and granules >= 0,
        "written_at": parse_time(stamp.get("written_at")) is not None,
        "window": stamp.get("window") is not None or not manifest.windowed,
    }
    return {key: stamp.get(key) for key, fit in fits.items() if not fit}


def _check_time_range(site: Site, manifest: Manifest, stamp: Document, label: str) -> None:
    site.check(rules.TIME_RANGE)
    stated = stamp["time_range"]
    if (span := parse_time_range(stated)) is None:
        site.fault(rules.TIME_RANGE, "time_range is not two times in order", actual=stated)
        return
    if label != ALL or (ALL in manifest.windows and "coverage" in stamp):
        window = manifest.window(label)
        if span[0] < window.start - EDGE_SLACK_SECONDS or span[1] >= window.end + EDGE_SLACK_SECONDS:
            bounds = [render_time(time) for time in window]
            site.fault(rules.TIME_RANGE, f"time_range reaches outside the window {label}", bounds, stated)
            return
    if "coverage" in stamp:
        site.summary.add_times(*span)


def check_shard_key(site: Site, manifest: Manifest, shard: str, window: str | None, stamp: Document) -> str:
    """Return the id that a morton-hive/3 leaf records for itself, or `shard` if it records none."""
    site.check(rules.SHARD_KEY_RECORDED)
    key = stamp.get("shard_key")
    if key is None:
        sidecar = f"{site.folder.rpartition('/')[0]}/{sidecar_name(manifest, window)}"
        with suppress(Missing, Rejected):
            key = parse_object(site.store.read(sidecar, METADATA_BYTES), rules.SHARD_KEY).get("shard_key")
    if key is None:
        site.fault(rules.SHARD_KEY_RECORDED, "neither the stamp nor a stats sidecar has a shard_key", shard)
        return shard
    site.check(rules.SHARD_KEY)
    if is_id(key):
        return key
    with suppress(ValueError):
        if (is_integer(key) or isinstance(key, str)) and is_id(named := to_decimal(int(key))):
            return named
    raise Rejected(rules.SHARD_KEY, "shard_key is neither a decimal id nor an area word", shard, key)


def enter_version(
    site: Site, contents: Contents, metadata: Document, stamp: Document
) -> tuple[Site, Contents, Document]:
    """Return the folder that holds the data, the leaf itself or its current version, and its zarr.json."""
    if not (version := version_of(stamp)):
        inner_nodes = [key for key in contents.keys or () if key.endswith(f"/{METADATA_NAME}")]
        if inner_nodes and all(key.startswith(VERSION_PREFIX) for key in inner_nodes):
            raise Rejected(
                rules.CURRENT_VERSION, "its data is in run-* folders, but its stamp has no current"
            )
        return site, contents, metadata
    site.check(rules.CURRENT_VERSION)
    inner = site.at(version)
    metadata = metadata_at(inner) or {}
    if (own := stamp_of(metadata)) is None:
        raise Rejected(
            rules.CURRENT_VERSION, "the current version is missing or has no stamp", actual=version
        )
    check_group_document(inner, metadata)
    site.check(rules.VERSION_STAMP)
    if differing := sorted(
        key for key in (stamp.keys() | own.keys()) - {"current"} if stamp.get(key) != own.get(key)
    ):
        inner.fault(rules.VERSION_STAMP, "its stamp differs from the leaf's", actual=differing)
    return inner, contents.under(version), metadata
