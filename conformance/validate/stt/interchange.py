"""The bundle around a dataset, and the STAC Item beside it."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from conformance.report.findings import Findings, Sample
from conformance.validate.engine.plan import Job
from conformance.validate.stt.manifest import ManifestRules
from reference.jsontext import NotJson, parse_json
from reference.limits import JSON_BYTES
from reference.requirement import Rejected
from reference.storage import Missing, Unreachable
from reference.stt.bundle import BundleStore, object_keys
from reference.stt.constants import STAC_KEY
from reference.stt.exact.frame import padding
from reference.stt.exact.manifest import Manifest
from reference.stt.faults import brief
from reference.stt.requirements import interchange as rules
from reference.stt.stac import stac_item


def open_bundle(job: Job, key: str) -> BundleStore | None:
    findings = job.findings
    findings.check(rules.BUNDLE_MAGIC)
    try:
        bundle = BundleStore(job.store, key)
    except Missing as error:
        raise Unreachable(str(error)) from None
    except Rejected as refusal:
        findings.add_refusal(key, refusal)
        findings.skip("The dataset: the bundle around it cannot be opened.")
        return None
    findings.check(rules.BUNDLE_HEADER, rules.BUNDLE_TRUNCATED, rules.BUNDLE_KEYS, rules.BUNDLE_LAYOUT)
    if fault := next(_layout_faults(job, key, bundle), None):
        findings.add_refusal(key, fault)
    return bundle


def _layout_faults(job: Job, key: str, bundle: BundleStore) -> Iterator[Rejected]:
    objects, end = bundle.header.objects, bundle.header.end
    with suppress(Rejected):  # The dataset's own rules say what is wrong with its manifest.
        named = [name for name in dict.fromkeys(object_keys(bundle.header.manifest)) if name in objects]
        if list(objects)[: len(named)] != named:
            yield Rejected(
                rules.BUNDLE_LAYOUT,
                "the objects are not the directory and then the packs",
                named,
                list(objects),
            )
    for name, (offset, length) in objects.items():
        if offset != end + padding(end):
            message = f"{brief(name)} does not start at the next multiple of 8"
            yield Rejected(rules.BUNDLE_LAYOUT, message, end + padding(end), offset)
        if offset > end and any(job.store.read_range(key, end, offset - end)):
            yield Rejected(rules.BUNDLE_LAYOUT, "the pad before an object is not zero", offset=end)
        end = offset + length
    extra = bundle.length - end
    if extra and (extra != padding(end) or any(job.store.read_range(key, end, extra))):
        yield Rejected(rules.BUNDLE_LAYOUT, f"{extra:,} bytes follow the last object", offset=end)


def check_stac(job: Job, manifest: Manifest) -> None:
    try:
        item = parse_json(job.store.read(STAC_KEY, JSON_BYTES))
    except Missing:
        return
    except Unreachable:
        # A bucket that may not be listed answers so for any absent key, and the Item is optional.
        job.findings.skip(f"The STAC Item: {STAC_KEY} is absent or cannot be read.")
        return
    except NotJson as error:
        job.findings.add(rules.STAC_SHAPE, Sample(STAC_KEY, f"the Item is not JSON: {error}"))
        return
    if _has_shape(item, ManifestRules(job.findings, STAC_KEY)):
        _check_derived(item, manifest, job.findings)


def _at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key, ...) if isinstance(value, dict) else ...
    return value


def _instant(text: Any) -> datetime | None:
    with suppress(TypeError, ValueError):
        return moment if (moment := datetime.fromisoformat(text)).tzinfo else None
    return None


def _has_shape(item: Any, rule: ManifestRules) -> bool:
    href = _at(item, "assets", "stt", "href")
    faults = {
        "properties.datetime is not present and null": _at(item, "properties", "datetime") is not None,
        "an end of the interval is missing or not an RFC 3339 time": not all(
            _instant(_at(item, "properties", f"{end}_datetime")) for end in ("start", "end")
        ),
        "links is not a list": not isinstance(_at(item, "links"), list),
        "assets.stt.href is not a relative link": not isinstance(href, str)
        or href.startswith("/")
        or ":" in href,
    }
    broken = [rule(rules.STAC_SHAPE, is_broken, message) for message, is_broken in faults.items()]
    return not any(broken)


def _check_derived(item: dict[str, Any], manifest: Manifest, findings: Findings) -> None:
    try:
        derived = stac_item(manifest)
    except Rejected as refusal:
        findings.skip(f"The STAC Item's values: {refusal.message}.")
        return
    rule = ManifestRules(findings, STAC_KEY)
    compared = (key for key in derived["properties"] if key.startswith("stt:") or key.endswith("_datetime"))
    for path in (("bbox",), ("geometry",), *(("properties", key) for key in compared)):
        expected, actual = _at(derived, *path), _at(item, *path)
        differs = (
            _instant(expected) != _instant(actual) if path[-1].endswith("_datetime") else expected != actual
        )
        rule(
            rules.STAC_DERIVED,
            differs,
            f"{'.'.join(path)} is not the manifest's",
            expected,
            "nothing" if actual is ... else actual,
        )
