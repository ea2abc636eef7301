"""The manifest, and the rules that need nothing else."""

import json
from collections import Counter
from itertools import pairwise
from typing import Any

from conformance.report.findings import Findings, Sample
from conformance.validate.engine.plan import Job
from reference.limits import JSON_BYTES
from reference.requirement import Rejected, Requirement, Unsupported
from reference.storage import Missing
from reference.stt.constants import FORMAT_VERSION, I64_MAX, LOD_CONTRACTS, WHOLE_LOAD_BYTES, Capability
from reference.stt.exact.manifest import Manifest, parse_manifest
from reference.stt.requirements import directory, time
from reference.stt.requirements import manifest as rules

_PARSED = (
    *(rules.FORMAT, rules.FORMAT_VERSION, rules.DIRECTORY_VERSION, rules.SCHEMA, rules.KEY_PATTERN),
    *(rules.PACKS_DISTINCT, rules.ENCODING, rules.VARIANTS, rules.CAPABILITY_KNOWN, rules.CAPABILITY_LIST),
    *(rules.TEMPLATE_HASH, rules.TEMPLATES_SORTED, rules.METADATA_KEYS, directory.PAGE_HASHES_PRESENT),
)
_CONSULTED = (
    *("bounds", "time_range", "min_zoom", "max_zoom", "tile_count", "feature_count", "layers"),
    "temporal_bucket_ms",
)


class ManifestRules:
    """Applies one rule at a time to the manifest."""

    def __init__(self, findings: Findings, key: str) -> None:
        self._findings, self._key = findings, key

    def __call__(
        self,
        requirement: Requirement,
        broken: object,
        message: str,
        expected: Any = None,
        actual: Any = None,
        **how: Any,
    ) -> bool:
        self._findings.check(requirement)
        if broken:
            self._findings.add(
                requirement, Sample(self._key, message, expected=expected, actual=actual), **how
            )
        return bool(broken)


def load_manifest(job: Job, key: str) -> Manifest | None:
    findings = job.findings
    findings.check(rules.JSON)
    try:
        data = job.store.read(key, JSON_BYTES)
        manifest = parse_manifest(data, lambda fault: findings.add_refusal(key, fault))
    except Unsupported:
        raise
    except (Rejected, Missing) as error:
        findings.add_refusal(key, error if isinstance(error, Rejected) else Rejected(rules.JSON, str(error)))
        findings.skip("The directory, packs and tiles: the manifest cannot be used.")
        return None
    findings.check(*_PARSED)
    repeated = _repeated_keys(data)
    ManifestRules(findings, key)(rules.KEYS_DISTINCT, repeated, "an object repeats a key", actual=repeated)
    stated = manifest.document["metadata"] if manifest.metadata else {}
    for name in {
        *_CONSULTED,
        *(name for name, value in stated.items() if value is not None),
    } - manifest.metadata.keys():
        findings.skip(f"Checks against metadata.{name}: it is missing or malformed.")
    return manifest


def check_manifest(manifest: Manifest, rule: ManifestRules) -> None:
    document, metadata, pointer = manifest.document, manifest.metadata, manifest.directory
    version = manifest.format_version
    rule(
        rules.CURRENT_VERSION, version != FORMAT_VERSION, "the format version is old", FORMAT_VERSION, version
    )
    rule(directory.COMPRESSED, not pointer.compressed, "the directory is not compressed")
    large = pointer.paging is None and pointer.length > WHOLE_LOAD_BYTES
    rule(directory.PAGED_WHEN_LARGE, large, f"the single directory is {pointer.length:,} bytes long")
    workloads = document.get("orderingWorkload"), metadata.get("ordering_workload")
    malformed = "ordering_workload" not in metadata and _stated(manifest, "ordering_workload") is not None
    differ = workloads[0] != workloads[1] and not malformed
    rule(rules.WORKLOAD_MIRROR, differ, "orderingWorkload and its copy in the metadata differ", *workloads)
    message = "the partition is home-zoom, and additive-partition is not declared"
    rule(rules.CAPABILITY_DECLARED, metadata.get("partition") == "home-zoom", message)
    if "summary_tier" in metadata and manifest.variants is not None and version == FORMAT_VERSION:
        kind = manifest.variants.get(variant := metadata["summary_tier"].get("variant_id", 0), "undeclared")
        rule(
            rules.SUMMARY_VARIANT,
            kind != "summary",
            f"the summary tier names variant {variant}",
            "summary",
            kind,
        )
    if "adaptiveBoundaries" in document:
        times = document["adaptiveBoundaries"]
        fit = isinstance(times, list) and times and all(type(t) is int and abs(t) <= I64_MAX for t in times)
        broken = not fit or any(before > after for before, after in pairwise(times))
        rule(
            time.ADAPTIVE_BOUNDARIES,
            broken,
            "adaptiveBoundaries is not a list of ascending times",
            actual=times,
        )
    _check_fingerprint_claims(manifest, rule)


def check_time_range(manifest: Manifest, rule: ManifestRules) -> tuple[int, int] | None:
    """Return the declared range, if it is fit to hold entries against."""
    if "time_range" not in manifest.metadata:
        return None
    span = manifest.metadata["time_range"]["start"], manifest.metadata["time_range"]["end"]
    if rule(
        time.NON_NEGATIVE, not all(0 <= t <= I64_MAX for t in span), "time_range is out of range", actual=span
    ):
        return None
    return (
        None
        if rule(time.RANGE_CONTAINS, span[0] > span[1], "time_range runs backward", actual=span)
        else span
    )


def check_tiers(manifest: Manifest, rule: ManifestRules) -> tuple[int | None, dict[int, int] | None]:
    """Return the base width, and each LOD width with its deepest zoom; None for what is unfit."""
    base, levels = manifest.metadata.get("temporal_bucket_ms"), manifest.metadata.get("temporal_lod", [])
    for level in levels:
        pair = level.get("contract"), level.get("method")
        rule(
            time.LOD_CONTRACT,
            pair not in LOD_CONTRACTS,
            "a level's contract and method do not go together",
            actual=pair,
        )
    if base is None or rule(time.BUCKET_WIDTH, base < 1, "temporal_bucket_ms is not positive", actual=base):
        return None, None
    widths = [level["bucket_ms"] for level in levels]
    broken = any(after <= before or after % base for before, after in pairwise([base, *widths]))
    if rule(time.LOD_LEVELS, broken, f"the LOD widths are not ascending multiples of {base}", actual=widths):
        return base, None
    if not levels and _stated(manifest, "temporal_lod"):
        return base, None
    return base, {level["bucket_ms"]: level["max_zoom_level"] for level in levels}


def _repeated_keys(data: bytes) -> list[str]:
    def note(pairs: list[tuple[str, Any]]) -> None:
        if len(dict(pairs)) < len(pairs):
            repeated.update(key for key, count in Counter(key for key, _ in pairs).items() if count > 1)

    repeated: set[str] = set()
    json.loads(data, object_pairs_hook=note)
    return sorted(repeated)


def _stated(manifest: Manifest, key: str) -> Any:
    metadata = manifest.document.get("metadata")
    return metadata.get(key) if isinstance(metadata, dict) else None


def _check_fingerprint_claims(manifest: Manifest, rule: ManifestRules) -> None:
    absent = _stated(manifest, "content_fingerprint") is None
    rule(rules.FINGERPRINT_PRESENT, absent, "the metadata has no content_fingerprint")
    fingerprint = manifest.metadata.get("content_fingerprint", {})
    if fingerprint.get("version") == 1:
        tolerated = {
            Capability.COORD_QUANT: fingerprint["coord_tolerance_deg"],
            Capability.ATTR_QUANT: any(fingerprint.get("column_tolerance", {}).values()),
        }
        for capability, tolerance in tolerated.items():
            message = f"the fingerprint allows for quantization, but {capability} is not declared"
            rule(rules.FINGERPRINT, tolerance and capability not in manifest.capabilities, message)
