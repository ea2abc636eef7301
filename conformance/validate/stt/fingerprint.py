"""Holds the decoded features against the statistics that the builder took from their source."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from conformance.report.findings import Findings
from conformance.validate.stt.manifest import ManifestRules
from conformance.validate.stt.summary import MOST_CATEGORIES, Extent, Summary
from reference.stt import limits
from reference.stt.constants import RAW_VARIANT
from reference.stt.exact.manifest import Manifest
from reference.stt.fast.entries import Entries
from reference.stt.fast.screen import Mask
from reference.stt.faults import brief
from reference.stt.requirements.manifest import FINGERPRINT

_RELATIVE_ROUNDING = 1e-9


def fingerprint_of(manifest: Manifest) -> Mapping[str, Any]:
    """Return the fingerprint, or nothing if it is not of version 1."""
    fingerprint: Mapping[str, Any] = manifest.metadata.get("content_fingerprint", {})
    return fingerprint if fingerprint.get("version") == 1 else {}


def ids_are_keys(manifest: Manifest) -> bool:
    notes = manifest.metadata.get("properties", {})
    implied = "global" if notes.get("feature_id_construction") in ("source", "anchor-hash") else "local"
    return bool(notes.get("feature_id_scope", implied) == "global")


def counts_ids(manifest: Manifest) -> bool:
    stated = fingerprint_of(manifest).get("distinct_feature_count")
    return stated is not None and stated <= limits.DISTINCT_IDS.value and ids_are_keys(manifest)


def check_statistics(
    manifest: Manifest, summary: Summary, complete: bool, findings: Findings, rule: ManifestRules
) -> None:
    """The data has to lie within each statistic and, if all of it was decoded, to fill it."""
    fingerprint = fingerprint_of(manifest)

    def compare(
        what: str, found: Extent | None, stated: Sequence[float] | None, tolerance: float, fills: bool
    ) -> None:
        if found and stated:
            slack = tolerance + found.slack + _RELATIVE_ROUNDING * max(map(abs, stated))
            excess = stated[0] - found.least, found.most - stated[1]
            broken = max(excess) > slack or (fills and min(excess) < -slack)
            rule(
                FINGERPRINT, broken, f"the decoded {what} are not those of the fingerprint", stated, found[:2]
            )

    box, tolerance = fingerprint["bbox"], fingerprint["coord_tolerance_deg"]
    lon = summary.axes.get(0)
    if lon and min(180 - lon.most, lon.least + 180) <= lon.slack:
        findings.skip("The fingerprint's longitudes: shapes that cross the antimeridian gain vertices on it.")
    else:
        compare("longitudes", lon, box[::2], tolerance, complete)
    compare("latitudes", summary.axes.get(1), box[1::2], tolerance, complete)
    compare("altitudes", summary.axes.get(2), fingerprint.get("z_range"), 0, complete)
    stored = {name for layout in summary.layouts for name, _ in layout.properties}
    for name, stated in fingerprint.get("numeric_ranges", {}).items():
        tolerance = fingerprint.get("column_tolerance", {}).get(name, 0)
        compare(f"values of {brief(name)}", summary.ranges.get(name), stated, tolerance, complete)
        lost = complete and name in stored and name not in summary.ranges
        rule(FINGERPRINT, lost, f"no tile holds a number for {brief(name)}", stated)
    for name, stated in fingerprint.get("categorical_cardinality", {}).items():
        found = min(len(summary.categories.get(name, ())), MOST_CATEGORIES)
        broken = found > stated or (complete and name in stored and found < min(stated, MOST_CATEGORIES))
        rule(
            FINGERPRINT,
            broken,
            f"{brief(name)} has another number of categories than the fingerprint",
            stated,
            found,
        )
    named = (
        fingerprint.get("numeric_ranges", {}).keys() | fingerprint.get("categorical_cardinality", {}).keys()
    )
    if absent := len(named - stored):
        findings.skip(
            "A column of the fingerprint that no decoded tile has; it may be folded or grouped.", absent
        )


def check_no_loss(
    manifest: Manifest,
    entries: Entries,
    is_base: Mask,
    summary: Summary,
    findings: Findings,
    rule: ManifestRules,
) -> None:
    stated = fingerprint_of(manifest)["distinct_feature_count"]
    raw = is_base & (entries.variant_id == RAW_VARIANT)
    fullest = int(np.bincount(entries.zoom[raw], entries.feature_count[raw]).max(initial=0))
    if rule(FINGERPRINT, fullest < stated, "no zoom has as many features as the source had", stated, fullest):
        return
    if counts_ids(manifest):
        found = len(summary.distinct_ids())
        rule(
            FINGERPRINT,
            found < stated,
            "there are fewer distinct ids than the source had features",
            stated,
            found,
        )
    elif ids_are_keys(manifest):
        findings.skip(
            f"The number of distinct ids: to count it, pass --limit {limits.DISTINCT_IDS.name}={stated}."
        )
