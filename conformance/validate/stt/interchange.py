"""The bundle around a dataset, and the STAC Item beside it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from conformance.validate.engine.place import hides_absence
from conformance.validate.engine.plan import Job
from conformance.validate.engine.rules import (
    PASSED,
    Blocked,
    Check,
    Verdicts,
    reported,
    rule,
)
from conformance.validate.stt.places import Placed
from reference import units
from reference.jsontext import NotJson, parse_json
from reference.limits import JSON_BYTES
from reference.requirement import Rejected
from reference.storage import Missing, Refused, Store, Unreachable
from reference.stt.bundle import BundleStore, object_keys
from reference.stt.exact.frame import padding
from reference.stt.exact.manifest import Manifest
from reference.stt.faults import brief
from reference.stt.requirements import interchange as rules
from reference.stt.stac import stac_item


def open_bundle(job: Job, key: str) -> BundleStore | None:
    bundle = _Bundle(job.findings, key, job.store)
    return bundle.inner if bundle.apply() else None


@dataclass
class _Bundle(Placed):
    store: Store

    @rule(
        rules.BUNDLE_MAGIC,
        rules.BUNDLE_HEADER,
        rules.BUNDLE_TRUNCATED,
        rules.BUNDLE_KEYS,
        blocks="The dataset: the bundle around it cannot be opened.",
    )
    def header(self) -> Verdicts:
        try:
            self.inner: BundleStore = yield from reported(
                lambda _: BundleStore(self.store, self.place), first=rules.BUNDLE_MAGIC
            )
        except Missing as error:
            raise Unreachable(str(error)) from None
        yield PASSED

    @rule(rules.BUNDLE_LAYOUT)
    def layout(self) -> Verdicts:
        yield from islice(_layout_faults(self.store, self.place, self.inner), 1)
        yield PASSED


def _layout_faults(store: Store, key: str, bundle: BundleStore) -> Iterator[Rejected]:
    objects, end = bundle.header.objects, bundle.header.end
    with suppress(Rejected):  # The dataset's own rules say what is wrong with its manifest.
        named = [name for name in dict.fromkeys(object_keys(bundle.header.manifest)) if name in objects]
        if list(objects)[: len(named)] != named:
            message = "the objects are not the directory and then the packs"
            yield Rejected(rules.BUNDLE_LAYOUT, message, named, list(objects))
    for name, (offset, length) in objects.items():
        if offset != end + padding(end):
            message = f"{brief(name)} does not start at the next multiple of 8"
            yield Rejected(rules.BUNDLE_LAYOUT, message, end + padding(end), offset, unit=units.OFFSET)
        if offset > end and any(store.read_range(key, end, offset - end)):
            yield Rejected(rules.BUNDLE_LAYOUT, "the pad before an object is not zero", offset=end)
        end = offset + length
    extra = bundle.length - end
    if extra and (extra != padding(end) or any(store.read_range(key, end, extra))):
        yield Rejected(rules.BUNDLE_LAYOUT, f"{extra:,} bytes follow the last object", offset=end)


@dataclass
class StacItem(Placed):
    store: Store
    manifest: Manifest

    @rule(rules.STAC_SHAPE, blocks="")
    def shape(self) -> Verdicts:
        try:
            self.item = item = parse_json(self.store.read(self.place, JSON_BYTES))
        except Missing:
            raise Blocked from None
        except Refused:
            # The Item is optional, so a server that answers so for any absent key must not stop the run.
            if not hides_absence(self.store):
                raise
            raise Blocked(f"The STAC Item: {self.place} is absent or cannot be read.") from None
        except NotJson as error:
            raise Rejected(rules.STAC_SHAPE, f"the Item is not JSON: {error}") from None
        href = _at(item, "assets", "stt", "href")
        is_relative = isinstance(href, str) and not href.startswith("/") and ":" not in href
        ends = [_instant(_at(item, "properties", f"{end}_datetime")) for end in ("start", "end")]
        checks = (
            Check(
                _at(item, "properties", "datetime") is not None, "properties.datetime is not present and null"
            ),
            Check(not all(ends), "an end of the interval is missing or not an RFC 3339 time"),
            Check(not isinstance(_at(item, "links"), list), "links is not a list"),
            Check(not is_relative, "assets.stt.href is not a relative link"),
        )
        yield from checks
        if any(check.broken for check in checks):
            raise Blocked

    @rule(rules.STAC_DERIVED)
    def derived(self) -> Verdicts:
        try:
            derived = stac_item(self.manifest)
        except Rejected as refusal:
            raise Blocked(f"The STAC Item's values: {refusal.message}.") from None
        compared = (
            key for key in derived["properties"] if key.startswith("stt:") or key.endswith("_datetime")
        )
        for path in (("bbox",), ("geometry",), *(("properties", key) for key in compared)):
            expected, actual = _at(derived, *path), _at(self.item, *path)
            is_time = path[-1].endswith("_datetime")
            differs = _instant(expected) != _instant(actual) if is_time else expected != actual
            message = f"{'.'.join(path)} is not the manifest's"
            yield Check(
                differs,
                message,
                expected,
                "nothing" if actual is ... else actual,
                unit=units.Ordinal(path[-1]),
            )


def _at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key, ...) if isinstance(value, dict) else ...
    return value


def _instant(text: Any) -> datetime | None:
    with suppress(TypeError, ValueError):
        return moment if (moment := datetime.fromisoformat(text)).tzinfo else None
    return None
