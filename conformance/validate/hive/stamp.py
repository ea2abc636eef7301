"""The fields of a commit stamp, and the version that it points to."""

from conformance.validate.engine.rules import Check, Skip, Verdicts, passed, rule
from conformance.validate.hive.hierarchy import group_document, metadata_at
from conformance.validate.hive.zarrs import REST_AFTER_FAULT, ZarrPart
from reference import units
from reference.mortie.hive.documents import is_integer
from reference.mortie.hive.manifest import SPECS
from reference.mortie.hive.stamps import METADATA_NAME, VERSION_PREFIX, stamp_of, version_of
from reference.mortie.hive.windows import ALL, parse_time, parse_time_range, render_time
from reference.mortie.requirements import hive as rules
from reference.mortie.requirements.leaf_data import FINITE_JSON, ZARR_METADATA
from reference.requirement import Rejected

EDGE_SLACK_SECONDS = 2
"""zagg converts window edges to about a leap second, and stamps round to the second."""


class Stamp(ZarrPart):
    @rule(rules.STAMP_COMPLETE)
    def is_complete(self) -> Verdicts:
        message = "the stamp says that the leaf is incomplete"
        yield Check(self.zarr.stamp.get("complete") is False, message, True, False)

    @rule(rules.STAMP_FIELDS)
    def has_its_fields(self) -> Verdicts:
        stamp, manifest = self.zarr.stamp, self.zarr.manifest
        fits = {
            # zagg stamps /2 exactly when there is a window; the text would have the store's own version.
            "spec": stamp.get("spec") in (SPECS[manifest.version], SPECS[2 if manifest.windowed else 1]),
            "complete": isinstance(stamp.get("complete"), bool),
            "cells_with_data": is_integer(cells := stamp.get("cells_with_data")) and cells >= 0,
            "granule_count": is_integer(granules := stamp.get("granule_count")) and granules >= 0,
            "written_at": parse_time(stamp.get("written_at")) is not None,
            "window": stamp.get("window") is not None or not manifest.windowed,
        }
        unfit = {key: stamp.get(key) for key, fit in fits.items() if not fit}
        yield Check(unfit, f"missing or wrong in the stamp: {', '.join(unfit)}", actual=unfit)

    @rule(rules.STAMP_WINDOW)
    def has_the_window_of_its_name(self) -> Verdicts:
        label, window = self.zarr.label, self.zarr.stamp.get("window")
        self.window = label if window in (label, None) else None
        if label is None:
            yield Skip("The window and time_range of a misnamed overview or column")
        else:
            yield Check(
                self.window is None,
                "the stamp's window is not the one in the name",
                label,
                window,
                unit=units.WINDOW,
            )

    @rule(rules.TIME_RANGE)
    def has_times_in_its_window(self) -> Verdicts:
        stamp, manifest, label = self.zarr.stamp, self.zarr.manifest, self.window
        if label is None or (stated := stamp.get("time_range")) is None:
            return
        span = parse_time_range(stated)
        yield Check(span is None, "time_range is not two times in order", actual=stated)
        if span and (label != ALL or (ALL in manifest.windows and "coverage" in stamp)):
            window = manifest.window(label)
            if span[0] < window.start - EDGE_SLACK_SECONDS or span[1] >= window.end + EDGE_SLACK_SECONDS:
                bounds = [render_time(time) for time in window]
                yield Check(True, f"time_range reaches outside the window {label}", bounds, stated, things=0)
                return
        if span and "coverage" in stamp:
            self.site.summary.add_times(*span)

    @rule(rules.CURRENT_VERSION, blocks=REST_AFTER_FAULT)
    def names_its_version(self) -> Verdicts:
        self.version = version_of(self.zarr.stamp)
        nodes = [key for key in self.zarr.contents.keys or () if key.endswith(f"/{METADATA_NAME}")]
        if not self.version and nodes and all(key.startswith(VERSION_PREFIX) for key in nodes):
            message = "its data is in run-* folders, but its stamp has no current"
            raise Rejected(rules.CURRENT_VERSION, message)
        yield Check(False, things=0)

    @rule(rules.CURRENT_VERSION, FINITE_JSON, ZARR_METADATA, blocks=REST_AFTER_FAULT)
    def points_at_a_stamped_version(self) -> Verdicts:
        if not self.version:
            return
        zarr = self.zarr
        zarr.data, zarr.contents = self.site.at(self.version), zarr.contents.under(self.version)
        zarr.metadata = (yield from metadata_at(zarr.data)) or {}
        if stamp_of(zarr.metadata) is None:
            message = "the current version is missing or has no stamp"
            raise Rejected(rules.CURRENT_VERSION, message, actual=self.version)
        yield from passed(rules.CURRENT_VERSION)
        yield from group_document(zarr.data, zarr.metadata)

    @rule(rules.VERSION_STAMP)
    def copies_that_of_its_version(self) -> Verdicts:
        if self.version:
            stamp, own = self.zarr.stamp, stamp_of(self.zarr.metadata) or {}
            keys = (stamp.keys() | own.keys()) - {"current"}
            differing = sorted(key for key in keys if stamp.get(key) != own.get(key))
            yield Check(differing, "its stamp differs from the leaf's", actual=differing, at=self.zarr.data)
