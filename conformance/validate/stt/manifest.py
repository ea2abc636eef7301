"""The manifest, and the rules that need nothing else."""

import json
from collections import Counter
from collections.abc import Mapping
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from conformance.validate.engine.plan import Job
from conformance.validate.engine.rules import (
    PASSED,
    Check,
    Skip,
    Subject,
    Verdicts,
    reported,
    rule,
)
from reference import units
from reference.limits import JSON_BYTES
from reference.requirement import Rejected
from reference.storage import Missing
from reference.stt.constants import (
    FORMAT_VERSION,
    I64_MAX,
    LEGACY_FORMAT_VERSION,
    LOD_CONTRACTS,
    WHOLE_LOAD_BYTES,
    Capability,
)
from reference.stt.exact.manifest import Manifest, parse_manifest
from reference.stt.requirements import directory, time
from reference.stt.requirements import manifest as rules

_CONSULTED = "bounds time_range min_zoom max_zoom tile_count feature_count layers temporal_bucket_ms"


class Declared(NamedTuple):
    """What entries are held against, in a form that can be sent to a worker."""

    manifest: Manifest
    span: tuple[int, int] | None
    base_width: int | None
    levels: dict[int, int] | None

    @property
    def is_legacy(self) -> bool:
        return self.manifest.format_version == LEGACY_FORMAT_VERSION

    @property
    def is_adaptive(self) -> bool:
        return "adaptiveBoundaries" in self.manifest.document


class ManifestFile(Subject):
    def __init__(self, job: Job, key: str) -> None:
        self.store, self.findings, self.place = job.store, job.findings, key
        self.span: tuple[int, int] | None = None
        """The declared time range, if it is fit to hold entries against. The next two are alike."""
        self.base_width: int | None = None
        self.levels: dict[int, int] | None = None
        """Each LOD width with its deepest zoom."""

    @property
    def declared(self) -> Declared:
        return Declared(self.manifest, self.span, self.base_width, self.levels)

    @rule(
        rules.JSON,
        rules.FORMAT,
        rules.FORMAT_VERSION,
        rules.DIRECTORY_VERSION,
        rules.SCHEMA,
        rules.KEY_PATTERN,
        rules.PACKS_DISTINCT,
        rules.ENCODING,
        rules.VARIANTS,
        rules.CAPABILITY_KNOWN,
        rules.CAPABILITY_LIST,
        rules.TEMPLATE_HASH,
        rules.TEMPLATES_SORTED,
        rules.METADATA_KEYS,
        directory.PAGE_HASHES_PRESENT,
        blocks="The directory, packs and tiles: the manifest cannot be used.",
    )
    def parsed(self) -> Verdicts:
        try:
            self.data = self.store.read(self.place, JSON_BYTES)
        except Missing as error:
            raise Rejected(rules.JSON, str(error)) from None
        self.manifest: Manifest = yield from reported(partial(parse_manifest, self.data), first=rules.JSON)
        yield PASSED
        self.document, self.metadata = self.manifest.document, self.manifest.metadata
        stated = self.document.get("metadata")
        self.stated = {k: v for k, v in stated.items() if v is not None} if isinstance(stated, dict) else {}
        for name in {*_CONSULTED.split(), *(self.stated if self.metadata else ())} - self.metadata.keys():
            yield Skip(f"Checks against metadata.{name}: it is missing or malformed.")

    @rule(rules.KEYS_DISTINCT)
    def keys_distinct(self) -> Verdicts:
        repeated = _repeated_keys(self.data)
        yield Check(repeated, "an object repeats a key", actual=repeated)

    @rule(rules.CURRENT_VERSION)
    def current_version(self) -> Verdicts:
        version = self.manifest.format_version
        yield Check(
            version != FORMAT_VERSION,
            "the format version is old",
            FORMAT_VERSION,
            version,
            unit=units.VERSION,
        )

    @rule(directory.PAGED_WHEN_LARGE)
    def paged_when_large(self) -> Verdicts:
        pointer = self.manifest.directory
        large = pointer.paging is None and pointer.length > WHOLE_LOAD_BYTES
        yield Check(large, f"the single directory is {pointer.length:,} bytes long")

    @rule(rules.WORKLOAD_MIRROR)
    def workload_mirror(self) -> Verdicts:
        first, copy = self.document.get("orderingWorkload"), self.metadata.get("ordering_workload")
        differ = first != copy and not (copy is None and "ordering_workload" in self.stated)
        yield Check(differ, "orderingWorkload and its copy in the metadata differ", first, copy)

    @rule(rules.CAPABILITY_DECLARED)
    def partition_declared(self) -> Verdicts:
        message = "the partition is home-zoom, and additive-partition is not declared"
        yield Check(self.metadata.get("partition") == "home-zoom", message)

    @rule(rules.SUMMARY_VARIANT)
    def summary_variant(self) -> Verdicts:
        variants, version = self.manifest.variants, self.manifest.format_version
        if "summary_tier" in self.metadata and variants is not None and version == FORMAT_VERSION:
            kind = variants.get(variant := self.metadata["summary_tier"].get("variant_id", 0), "undeclared")
            yield Check(kind != "summary", f"the summary tier names variant {variant}", "summary", kind)

    @rule(time.ADAPTIVE_BOUNDARIES)
    def adaptive_boundaries(self) -> Verdicts:
        if "adaptiveBoundaries" not in self.document:
            return
        times = self.document["adaptiveBoundaries"]
        fit = isinstance(times, list) and times and all(type(t) is int and abs(t) <= I64_MAX for t in times)
        broken = not fit or any(before > after for before, after in pairwise(times))
        yield Check(
            broken, "adaptiveBoundaries is not a list of ascending times", actual=times, unit=units.TIME
        )

    @rule(rules.FINGERPRINT_PRESENT)
    def fingerprint_present(self) -> Verdicts:
        yield Check("content_fingerprint" not in self.stated, "the metadata has no content_fingerprint")

    @rule(rules.FINGERPRINT)
    def fingerprint_tolerances(self) -> Verdicts:
        if not (fingerprint := fingerprint_of(self.manifest)):
            return
        tolerated = {
            Capability.COORD_QUANT: fingerprint["coord_tolerance_deg"],
            Capability.ATTR_QUANT: any(fingerprint.get("column_tolerance", {}).values()),
        }
        for capability, tolerance in tolerated.items():
            message = f"the fingerprint allows for quantization, but {capability} is not declared"
            yield Check(tolerance and capability not in self.manifest.capabilities, message)

    @rule(time.NON_NEGATIVE)
    def range_non_negative(self) -> Verdicts:
        if stated := self.metadata.get("time_range"):
            span = stated["start"], stated["end"]
            self.span = span if all(0 <= t <= I64_MAX for t in span) else None
            yield Check(not self.span, "time_range is out of range", actual=span, unit=units.TIME)

    @rule(time.RANGE_CONTAINS)
    def range_forward(self) -> Verdicts:
        if span := self.span:
            self.span = span if span[0] <= span[1] else None
            yield Check(not self.span, "time_range runs backward", actual=span, unit=units.TIME)

    @rule(time.LOD_CONTRACT)
    def lod_contract(self) -> Verdicts:
        message = "a level's contract and method do not go together"
        for level in self.metadata.get("temporal_lod", []):
            pair = level.get("contract"), level.get("method")
            yield Check(pair not in LOD_CONTRACTS, message, actual=pair)

    @rule(time.BUCKET_WIDTH)
    def bucket_width(self) -> Verdicts:
        if (base := self.metadata.get("temporal_bucket_ms")) is not None:
            self.base_width = base if base >= 1 else None
            yield Check(base < 1, "temporal_bucket_ms is not positive", actual=base, unit=units.MILLISECONDS)

    @rule(time.LOD_LEVELS)
    def lod_levels(self) -> Verdicts:
        if not (base := self.base_width):
            return
        levels = self.metadata.get("temporal_lod", [])
        widths = [level["bucket_ms"] for level in levels]
        broken = any(after <= before or after % base for before, after in pairwise([base, *widths]))
        yield Check(
            broken,
            f"the LOD widths are not ascending multiples of {base}",
            actual=widths,
            unit=units.MILLISECONDS,
        )
        if not broken and (levels or not self.stated.get("temporal_lod")):
            self.levels = {level["bucket_ms"]: level["max_zoom_level"] for level in levels}


def fingerprint_of(manifest: Manifest) -> Mapping[str, Any]:
    """Return the fingerprint, or nothing if it is not of version 1."""
    fingerprint: Mapping[str, Any] = manifest.metadata.get("content_fingerprint", {})
    return fingerprint if fingerprint.get("version") == 1 else {}


def _repeated_keys(data: bytes) -> list[str]:
    def note(pairs: list[tuple[str, Any]]) -> None:
        if len(dict(pairs)) < len(pairs):
            repeated.update(key for key, count in Counter(key for key, _ in pairs).items() if count > 1)

    repeated: set[str] = set()
    json.loads(data, object_pairs_hook=note)
    return sorted(repeated)
