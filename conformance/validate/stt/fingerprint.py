"""Holds the decoded features against the statistics that the builder took from their source."""

from dataclasses import dataclass

from conformance.validate.engine.rules import Blocked, Check, Skip, Verdicts, rule
from conformance.validate.stt.listing import Listing
from conformance.validate.stt.manifest import fingerprint_of
from conformance.validate.stt.summary import MOST_CATEGORIES, Extent, Summary
from reference import units
from reference.stt import limits
from reference.stt.exact.manifest import Manifest
from reference.stt.faults import brief
from reference.stt.requirements.manifest import FINGERPRINT

_RELATIVE_ROUNDING = 1e-9


def ids_are_keys(manifest: Manifest) -> bool:
    notes = manifest.metadata.get("properties", {})
    implied = "global" if notes.get("feature_id_construction") in ("source", "anchor-hash") else "local"
    return bool(notes.get("feature_id_scope", implied) == "global")


def counts_ids(manifest: Manifest) -> bool:
    stated = fingerprint_of(manifest).get("distinct_feature_count")
    return stated is not None and stated <= limits.DISTINCT_IDS.value and ids_are_keys(manifest)


@dataclass
class Fingerprint(Listing):
    """The data has to lie within each statistic and, if all of it was decoded, to fill it."""

    summary: Summary
    complete: bool

    @rule(FINGERPRINT)
    def coordinates(self) -> Verdicts:
        fingerprint, axes = fingerprint_of(self.manifest), self.summary.axes
        box, tolerance = fingerprint["bbox"], fingerprint["coord_tolerance_deg"]
        if (lon := axes.get(0)) and min(180 - lon.most, lon.least + 180) <= lon.slack:
            yield Skip(
                "The fingerprint's longitudes: shapes that cross the antimeridian gain vertices on it."
            )
        else:
            yield from self._compare("longitudes", lon, box[::2], tolerance, units.DEGREES)
        yield from self._compare("latitudes", axes.get(1), box[1::2], tolerance, units.DEGREES)
        yield from self._compare("altitudes", axes.get(2), fingerprint.get("z_range"), 0, units.METRES)

    @rule(FINGERPRINT)
    def properties(self) -> Verdicts:
        fingerprint, summary = fingerprint_of(self.manifest), self.summary
        ranges, counts = fingerprint.get("numeric_ranges", {}), fingerprint.get("categorical_cardinality", {})
        stored = {name for layout in summary.layouts for name, _ in layout.properties}
        for name, stated in ranges.items():
            tolerance = fingerprint.get("column_tolerance", {}).get(name, 0)
            yield from self._compare(f"values of {brief(name)}", summary.ranges.get(name), stated, tolerance)
            lost = self.complete and name in stored and name not in summary.ranges
            yield Check(lost, f"no tile holds a number for {brief(name)}", stated)
        for name, stated in counts.items():
            found = min(len(summary.categories.get(name, ())), MOST_CATEGORIES)
            lost = self.complete and name in stored and found < min(stated, MOST_CATEGORIES)
            message = f"{brief(name)} has another number of categories than the fingerprint"
            yield Check(found > stated or lost, message, stated, found, unit=units.CATEGORIES)
        if absent := len({*ranges, *counts} - stored):
            why = "A column of the fingerprint that no decoded tile has; it may be folded or grouped."
            yield Skip(why, absent)

    @rule(FINGERPRINT)
    def no_loss(self) -> Verdicts:
        if not self.complete:
            raise Blocked("Loss of features against the fingerprint: not every tile was decoded.")
        stated = fingerprint_of(self.manifest)["distinct_feature_count"]
        fullest = max(self.survey.by_zoom.values(), default=0)
        yield Check(
            fullest < stated,
            "no zoom has as many features as the source had",
            stated,
            fullest,
            unit=units.FEATURES,
        )
        if fullest >= stated and counts_ids(self.manifest):
            found = len(self.summary.distinct_ids())
            yield Check(
                found < stated,
                "there are fewer distinct ids than the source had features",
                stated,
                found,
                unit=units.FEATURES,
            )
        elif fullest >= stated and ids_are_keys(self.manifest):
            limit = limits.DISTINCT_IDS.name
            yield Skip(f"The number of distinct ids: to count it, pass --limit {limit}={stated}.")

    def _compare(
        self,
        what: str,
        found: Extent | None,
        stated: list[float] | None,
        tolerance: float,
        unit: units.Unit | None = None,
    ) -> Verdicts:
        if found and stated:
            slack = tolerance + found.slack + _RELATIVE_ROUNDING * max(map(abs, stated))
            excess = stated[0] - found.least, found.most - stated[1]
            broken = max(excess) > slack or (self.complete and min(excess) < -slack)
            yield Check(
                broken, f"the decoded {what} are not those of the fingerprint", stated, found[:2], unit=unit
            )
