"""One *.zarr: whether it is debris, a source leaf or a summary, and whether its name fits its place."""

from contextlib import suppress

from conformance.validate.engine.rules import PASSED, Check, Verdicts, passed, rule, starting_with
from conformance.validate.hive.builds import RECIPE
from conformance.validate.hive.contents import Contents
from conformance.validate.hive.coverage import AgainstStamp, Envelope, read_coverage
from conformance.validate.hive.groups import check_hierarchy
from conformance.validate.hive.hierarchy import group_document, metadata_at
from conformance.validate.hive.sidecars import key_check, read_sidecars
from conformance.validate.hive.site import Site
from conformance.validate.hive.stamp import Stamp
from conformance.validate.hive.survey import Found
from conformance.validate.hive.zarrs import REST, REST_AFTER_FAULT, Zarr, ZarrPart
from reference import units
from reference.mortie.hive.documents import join, object_at, parse_object
from reference.mortie.hive.ids import id_of_key, order_of_id
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.names import (
    COLUMN_SUFFIX,
    LEAF_NAME_RULES,
    ZARR_SUFFIX,
    leaf_path,
    parse_leaf_name,
    sidecar_name,
)
from reference.mortie.hive.nodes import is_summary_label
from reference.mortie.hive.reader import read_metadata
from reference.mortie.hive.stamps import COLUMN, OVERVIEW, role_of, stamp_of
from reference.mortie.hive.windows import ALL, EXPLICIT
from reference.mortie.limits import METADATA_BYTES
from reference.mortie.requirements import hive as rules
from reference.mortie.requirements.leaf_data import FINITE_JSON, ZARR_METADATA
from reference.requirement import Rejected
from reference.storage import Missing

_PROVENANCE = {OVERVIEW: "zagg_overview", COLUMN: "zagg_column"}


def check_zarr(product: Site, manifest: Manifest, found: Found, shallow: bool) -> None:
    site = product.at(found.path, found.shard)
    with site.within_limits(REST):
        contents = Contents.of(site.store, site.folder, found.keys)
        zarr = Zarr(product, manifest, found.path, found.shard, shallow, site, contents)
        sidecars = read_sidecars(zarr, found.sidecars)
        if contents.keys == () or _judge(site, zarr):
            for sidecar in sidecars:
                sidecar.apply()
                sidecar.note_if_orphaned()
            return
    site.summary.excused.add(found.shard)


def _judge(site: Site, zarr: Zarr) -> bool:
    """Return False if a fault leaves the zarr's shard in doubt."""
    if not (root := _Root(site, zarr)).apply():
        return False
    if root.stamp is None:
        return True
    zarr.is_stamped = True
    zarr.stamp, is_summary = root.stamp, role_of(zarr.metadata) is not None
    if not ((_Summary if is_summary else _Source)(site, zarr).apply() and Stamp(site, zarr).apply()):
        return False
    if is_summary:
        check_hierarchy(zarr)
        return True
    if not (envelope := Envelope(site, zarr)).apply():
        return False
    coverage = read_coverage(zarr, envelope.parsed) if envelope.parsed else None
    cell_order = order_of_id(zarr.shard) + coverage.depth if coverage else zarr.manifest.cell_order
    agrees = check_hierarchy(zarr, cell_order, coverage)
    if coverage and agrees:
        AgainstStamp(zarr.data, zarr, coverage).apply()
    elif coverage:
        site.findings.skip("A leaf's coverage against its stamp, where it disagrees with the arrays")
    return True


class _Root(ZarrPart):
    @rule(FINITE_JSON, ZARR_METADATA, blocks=REST_AFTER_FAULT)
    def is_json(self) -> Verdicts:
        metadata = yield from metadata_at(self.site)
        # Without a listing, a leaf with no zarr.json is one that does not exist.
        self.zarr.metadata, self.exists = metadata or {}, metadata is not None or self.site.store.can_list
        if self.exists:
            yield from passed(ZARR_METADATA)

    @rule(rules.DEBRIS)
    def is_stamped(self) -> Verdicts:
        self.stamp = stamp_of(self.zarr.metadata)
        if self.exists:
            yield Check(self.stamp is None, "it has no commit stamp, so it is ignored and was not read")
            if self.stamp is None:
                self.site.summary.counts["debris"] += 1


class _Stamped(ZarrPart):
    @property
    def name(self) -> str:
        return self.zarr.path.rpartition("/")[2]

    @property
    def is_above_shards(self) -> bool:
        return order_of_id(self.zarr.shard) < self.zarr.manifest.shard_order

    @rule(ZARR_METADATA)
    def is_a_group(self) -> Verdicts:
        return group_document(self.site, self.zarr.metadata)


class _Summary(_Stamped):
    """A zarr with the role of an overview or a column."""

    @rule(rules.OVERVIEW_ROLE, blocks=REST_AFTER_FAULT)
    def is_no_source_leaf(self) -> Verdicts:
        zarr, stem = self.zarr, self.name.removesuffix(ZARR_SUFFIX)
        self.role = role = str(role_of(zarr.metadata))
        if not self.is_above_shards:
            if "coverage" in zarr.stamp and not self.name.endswith(COLUMN_SUFFIX):
                message = "it is a source leaf, with coverage, but has a role"
                raise Rejected(rules.OVERVIEW_ROLE, message, actual=role)
            if stem.partition("_")[0] == zarr.shard and not is_summary_label(zarr.manifest, stem):
                message = "it has a source leaf's name and place, but has a role"
                raise Rejected(rules.OVERVIEW_ROLE, message, actual=role)
        self.site.summary.counts[f"{role}s"] += 1
        yield PASSED

    @rule(rules.ANCESTOR_COLUMN)
    def is_no_column_above_shards(self) -> Verdicts:
        message = "a zarr at an ancestor node has the role column"
        yield Check(self.role == COLUMN and self.is_above_shards, message, OVERVIEW, self.role)

    @rule(rules.SUMMARY_PLACE)
    def is_named_for_a_window(self) -> Verdicts:
        suffix = COLUMN_SUFFIX if self.role == COLUMN else ZARR_SUFFIX
        label = self.name.removesuffix(suffix)
        self.zarr.label = label if is_summary_label(self.zarr.manifest, label) else None
        message = f"its name is not {ALL}{suffix}, or that with one of the store's windows"
        yield Check(self.zarr.label is None, message)

    @rule(rules.SUMMARY_PLACE)
    def records_its_place(self) -> Verdicts:
        zarr, block = self.zarr, _PROVENANCE[self.role]
        provenance = object_at(object_at(zarr.metadata, "attributes"), block)
        place = ("node", zarr.shard, units.SHARD), ("window", zarr.label, units.WINDOW)
        for key, real, unit in place if zarr.label else ():
            stated = provenance.get(key, real)
            yield Check(
                stated != real, f"{block}.{key} is not that of its path", real, stated, unit=unit, things=0
            )


class _Source(_Stamped):
    """A zarr with no role."""

    named: str | None
    window: str | None

    @rule(rules.OVERVIEW_ROLE, blocks=REST_AFTER_FAULT)
    def is_no_summary(self) -> Verdicts:
        zarr, attributes = self.zarr, object_at(self.zarr.metadata, "attributes")
        by_provenance = any(key in attributes for key in _PROVENANCE.values())
        is_labelled = is_summary_label(zarr.manifest, self.name.removesuffix(ZARR_SUFFIX))
        by_place = self.is_above_shards and "coverage" not in zarr.stamp and is_labelled
        if by_provenance or by_place or self.name.endswith(COLUMN_SUFFIX):
            message = "it is an overview or a column, but does not have that role"
            raise Rejected(rules.OVERVIEW_ROLE, message, [OVERVIEW, COLUMN], attributes.get("role"))
        self.site.summary.counts["leaves"] += 1
        if isinstance(recipe := zarr.stamp.get(RECIPE), str):
            self.site.summary.add_trait(RECIPE, (recipe,), self.site.folder)
        yield PASSED

    @rule(
        *LEAF_NAME_RULES.values(),
        rules.NO_POINTS_IN_PATHS,
        rules.NO_MIXING,
        rules.LABEL_GRAMMAR,
        rules.DECLARED_LABEL,
        blocks=REST_AFTER_FAULT,
    )
    def has_a_leaf_name(self) -> Verdicts:
        manifest = self.zarr.manifest
        form = LEAF_NAME_RULES[manifest.version]
        self.named, self.window = yield from starting_with(form, lambda: parse_leaf_name(manifest, self.name))
        self.zarr.label = self.window or ALL
        yield from passed(form, rules.NO_MIXING, *[rules.NO_POINTS_IN_PATHS] * (self.named is not None))
        if manifest.windowed:
            yield from passed(rules.LABEL_GRAMMAR, *[rules.DECLARED_LABEL] * (manifest.schedule == EXPLICIT))

    @rule(rules.SHARD_KEY_RECORDED, rules.SHARD_KEY, blocks=REST_AFTER_FAULT)
    def records_its_shard(self) -> Verdicts:
        """Names in morton-hive/3 have no id."""
        if self.named is not None:
            return
        zarr, key = self.zarr, self.zarr.stamp.get("shard_key")
        if key is None:
            sidecar = f"{self.site.folder.rpartition('/')[0]}/{sidecar_name(zarr.manifest, self.window)}"
            with suppress(Missing, Rejected):
                stats = parse_object(self.site.store.read(sidecar, METADATA_BYTES), rules.SHARD_KEY)
                key = stats.get("shard_key")
        message = "neither the stamp nor a stats sidecar has a shard_key"
        yield Check(key is None, message, zarr.shard, of=rules.SHARD_KEY_RECORDED, unit=units.SHARD)
        self.named = id_of_key(key)
        if key is not None and self.named is None:
            message = "shard_key is neither a decimal id nor an area word"
            raise Rejected(rules.SHARD_KEY, message, zarr.shard, key, unit=units.SHARD)

    @rule(rules.ONE_LEAF, rules.LEAF_PATH, rules.SHARD_KEY, blocks=REST_AFTER_FAULT)
    def is_in_its_folder(self) -> Verdicts:
        zarr, named, by_key = self.zarr, self.named, self.zarr.manifest.version == 3
        placed, source = (rules.SHARD_KEY, "shard_key") if by_key else (rules.LEAF_PATH, "name")
        if named is None or named == zarr.shard:
            yield from passed(rules.ONE_LEAF, *[placed] * (named is not None))
            return
        self.site.summary.excused.add(named)
        proper, twin = leaf_path(zarr.manifest, named, self.window), None
        with suppress(Rejected):
            twin = stamp_of(read_metadata(self.site.store, join(zarr.product.folder, proper)) or {})
        if twin is not None:
            yield from passed(placed)
            message = f"it is a second leaf of {named}, beside {proper}"
            raise Rejected(rules.ONE_LEAF, message, proper, zarr.path)
        yield from passed(rules.ONE_LEAF)
        message = f"its {source} says {named}, but it is in the folder of {zarr.shard}"
        raise Rejected(placed, message, proper, zarr.path)

    @rule(rules.STORED_KEY)
    def has_no_other_key(self) -> Verdicts:
        zarr = self.zarr
        if zarr.manifest.version < 3 and (key := zarr.stamp.get("shard_key")) is not None:
            yield key_check([] if id_of_key(key) == zarr.shard else [key], zarr.shard, rules.STORED_KEY)

    @rule(rules.MIXED_ORDERS)
    def is_at_the_shard_order(self) -> Verdicts:
        order, usual = order_of_id(self.zarr.shard), self.zarr.manifest.shard_order
        yield Check(
            order != usual, "the leaf is not at the manifest's shard order", usual, order, unit=units.ORDER
        )
        self.site.summary.add_shard(self.zarr.shard, self.zarr.manifest)
