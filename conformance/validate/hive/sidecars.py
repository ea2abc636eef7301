"""The records in a node, against the zarr that each describes."""

from dataclasses import dataclass, field, replace
from typing import Any

from conformance.validate.engine.rules import PASSED, Check, Skip, Verdicts, rule
from conformance.validate.hive.builds import RECIPE
from conformance.validate.hive.hashes import digests_in
from conformance.validate.hive.site import Part
from conformance.validate.hive.zarrs import Zarr
from reference import units
from reference.limits import OverLimit
from reference.mortie.exact.strings import from_decimal
from reference.mortie.hive.documents import Document, is_integer, object_at, parse_object
from reference.mortie.hive.ids import id_of_key, order_of_id
from reference.mortie.hive.names import ZARR_SUFFIX
from reference.mortie.limits import METADATA_BYTES
from reference.mortie.requirements import hive as rules
from reference.requirement import Requirement
from reference.storage import Missing

_KINDS_WITH_KEYS = ("stats", "shardmap", "submap")


def read_sidecars(zarr: Zarr, names: tuple[str, ...]) -> list["Sidecar"]:
    """Return those that exist. The kinds that hold no key are not opened."""
    node, sidecars = zarr.product.at(zarr.path.rpartition("/")[0], zarr.shard), []
    for name in names:
        file = _File(node.at(name))
        if any(kind in name for kind in _KINDS_WITH_KEYS):
            file.apply()
        if file.exists:
            sidecars.append(Sidecar(file.site, zarr, file.document))
            zarr.recorded_hashes |= digests_in(file.document) or {}
    return sidecars


@dataclass
class _File(Part):
    exists: bool = True
    document: Document = field(default_factory=dict)

    @rule(rules.SIDECAR_AGREES)
    def is_an_object(self) -> Verdicts:
        try:
            data = self.site.store.read(self.site.folder, METADATA_BYTES)
        except Missing:
            self.exists = False
        except OverLimit:
            yield Skip(f"The contents of a sidecar that is over the limit {METADATA_BYTES.name}")
        else:
            self.document = parse_object(data, rules.SIDECAR_AGREES, allow_nan=True)
            yield PASSED


@dataclass
class Sidecar(Part):
    zarr: Zarr
    document: Document

    def note_if_orphaned(self) -> None:
        """A run that failed, or found nothing, leaves a record and no leaf."""
        zarr, record, summary = self.zarr, self.document, self.site.summary
        had_data = record.get("success") is not False and record.get("cells_with_data") != 0
        summary.counts["sidecars"] += 1
        if had_data and zarr.path.endswith(ZARR_SUFFIX) and not zarr.is_stamped:
            summary.orphans.append((zarr.shard, self.site.folder, zarr.path.rpartition("/")[2]))

    @rule(rules.SHARD_KEY, rules.STORED_KEY)
    def has_the_key_of_its_node(self) -> Verdicts:
        shard, is_roll_up = self.zarr.shard, "payload" in self.document
        record = object_at(self.document, "payload") if is_roll_up else self.document
        listed = record.get("shard_keys")
        keys = [record.get("shard_key"), *(listed if isinstance(listed, list) else [])]
        if keys := [key for key in keys if key is not None]:
            wrong = [key for key in keys if not self._fits(key, is_roll_up)]
            is_binding = self.zarr.manifest.version == 3 and not is_roll_up and "shard_key" in record
            yield key_check(wrong, shard, rules.SHARD_KEY if is_binding else rules.STORED_KEY)

    @rule(rules.SIDECAR_AGREES)
    def describes_the_stamped_data(self) -> Verdicts:
        def facts(record: Document) -> Document:
            found = {key: record.get(key) for key in ("window", "cells_with_data")}
            return found | {"content_hashes": object_at(record, "content_hashes").get("combined")}

        stamp, own = facts(self.zarr.stamp), facts(self.document)
        keys = [key for key in own if None not in (own[key], stamp[key]) and own[key] != stamp[key]]
        expected, actual = ({key: each[key] for key in keys} for each in (stamp, own))
        message = "it disagrees with the stamp, so the two are from different runs"
        yield Check(keys, message, expected, actual, things=0)
        if "coverage" in self.zarr.stamp and isinstance(recipe := self.document.get(RECIPE), str):
            self.site.summary.add_trait(RECIPE, (recipe,), self.site.folder)

    def _fits(self, key: Any, is_roll_up: bool) -> bool:
        """A roll-up has the key of its node, or those of shards below it."""
        shard, named = self.zarr.shard, id_of_key(key)
        if named is None or not is_roll_up:
            return named == shard
        is_shard = order_of_id(named) >= self.zarr.manifest.shard_order
        return named == shard or (is_shard and named.startswith(shard))


class Orphans(Part):
    """Judged once the whole product is known, so that a leaf which is misnamed or moved is not also lost."""

    @rule(rules.SIDECAR_ORPHAN)
    def have_their_zarrs(self) -> Verdicts:
        summary = self.site.summary
        for shard, key, name in sorted(summary.orphans):
            if shard not in summary.excused:
                message = f"it describes {name}, which is gone or has no stamp"
                here = replace(self.site, folder=key)
                yield Check(
                    True, f"{message}: either that data is lost or this is left over", at=here, things=0
                )
        yield Check(False, things=summary.counts["sidecars"])


def key_check(wrong: list[Any], shard: str, requirement: Requirement) -> Check:
    key, word = next(iter(wrong), None), from_decimal(shard)
    is_rounded = (is_integer(key) or isinstance(key, float)) and abs(key - word) <= word >> 50
    cause = ", having been rounded through a 64-bit float" if is_rounded else ""
    message = f"shard_key does not name {shard}{cause}"
    return Check(bool(wrong), message, str(word), str(key), of=requirement, unit=units.WORD)
