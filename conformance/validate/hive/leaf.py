"""One *.zarr: whether it is debris, a source leaf or a summary, and whether its name fits its place."""

from contextlib import suppress
from dataclasses import replace

from conformance.validate.hive.contents import Contents
from conformance.validate.hive.coverage import check_coverage, read_coverage
from conformance.validate.hive.groups import Expected, check_hierarchy
from conformance.validate.hive.hierarchy import check_group_document, metadata_at
from conformance.validate.hive.site import Site
from conformance.validate.hive.stamp import check_shard_key, check_stamp, enter_version
from conformance.validate.hive.survey import Found
from reference.mortie.hive.documents import Document, join, object_at
from reference.mortie.hive.ids import order_of_id
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.names import (
    COLUMN_SUFFIX,
    LEAF_NAME_RULES,
    ZARR_SUFFIX,
    leaf_path,
    parse_leaf_name,
)
from reference.mortie.hive.nodes import is_summary_label
from reference.mortie.hive.reader import read_metadata
from reference.mortie.hive.stamps import COLUMN, OVERVIEW, role_of, stamp_of
from reference.mortie.hive.windows import ALL, EXPLICIT
from reference.mortie.requirements import hive as rules
from reference.mortie.requirements.leaf_data import ZARR_METADATA
from reference.requirement import Rejected

_PROVENANCE = {OVERVIEW: "zagg_overview", COLUMN: "zagg_column"}


def check_zarr(product: Site, manifest: Manifest, found: Found, shallow: bool) -> None:
    site = product.at(found.path, found.shard)
    with site.guard("The rest of a leaf, overview or column"):
        contents = Contents.of(site.store, site.folder, found.keys)
        if contents.keys == ():
            return
        metadata = metadata_at(site)
        if metadata is None and not site.store.can_list:
            return
        site.check(ZARR_METADATA, rules.COMMIT_STAMP, rules.DEBRIS)
        stamp = stamp_of(metadata or {})
        if metadata is None or stamp is None:
            site.summary.counts["debris"] += 1
            site.fault(rules.DEBRIS, "it has no commit stamp, so it is ignored and was not read")
            return
        check_group_document(site, metadata)
        _check_role(site, manifest, found, metadata, stamp)
        if role := role_of(metadata):
            window = _check_summary_place(site, manifest, found, metadata, role)
        else:
            window = _check_leaf_place(product, manifest, found, stamp)
        check_stamp(site, manifest, stamp, window)
        data, contents, metadata = enter_version(site, contents, metadata, stamp)
        expected = Expected(found.shard, stamp, metadata, shallow)
        if role:
            check_hierarchy(data, contents, expected)
        else:
            _check_source(data, contents, manifest, expected)
        return
    site.summary.excused.add(found.shard)


def _check_source(site: Site, contents: Contents, manifest: Manifest, expected: Expected) -> None:
    coverage = read_coverage(site, contents, manifest, expected.shard, expected.stamp)
    cell_order = order_of_id(expected.shard) + coverage.depth if coverage else manifest.cell_order
    agrees = check_hierarchy(site, contents, replace(expected, cell_order=cell_order, coverage=coverage))
    if coverage and agrees:
        check_coverage(site, coverage, expected.stamp)
    elif coverage:
        site.findings.skip("A leaf's coverage against its stamp, where it disagrees with the arrays")


def _check_role(site: Site, manifest: Manifest, found: Found, metadata: Document, stamp: Document) -> None:
    site.check(rules.OVERVIEW_ROLE)
    role, attributes = role_of(metadata), object_at(metadata, "attributes")
    above_shards = order_of_id(found.shard) < manifest.shard_order
    label = found.path.rpartition("/")[2].removesuffix(ZARR_SUFFIX)
    if role is None:
        by_provenance = any(key in attributes for key in _PROVENANCE.values())
        by_place = above_shards and "coverage" not in stamp and is_summary_label(manifest, label)
        if by_provenance or by_place or found.path.endswith(COLUMN_SUFFIX):
            message = "it is an overview or a column, but does not have that role"
            raise Rejected(rules.OVERVIEW_ROLE, message, [OVERVIEW, COLUMN], attributes.get("role"))
    elif not above_shards and "coverage" in stamp and not found.path.endswith(COLUMN_SUFFIX):
        raise Rejected(rules.OVERVIEW_ROLE, "it is a source leaf, with coverage, but has a role", actual=role)
    elif (
        not above_shards and label.partition("_")[0] == found.shard and not is_summary_label(manifest, label)
    ):
        raise Rejected(
            rules.OVERVIEW_ROLE, "it has a source leaf's name and place, but has a role", actual=role
        )


def _check_summary_place(
    site: Site, manifest: Manifest, found: Found, metadata: Document, role: str
) -> str | None:
    """Return the label in the name of an overview or a column, if it has one."""
    site.summary.counts[f"{role}s"] += 1
    site.check(rules.SUMMARY_PLACE, rules.ANCESTOR_COLUMN)
    if role == COLUMN and order_of_id(found.shard) < manifest.shard_order:
        site.fault(rules.ANCESTOR_COLUMN, "a zarr at an ancestor node has the role column", OVERVIEW, role)
    suffix = COLUMN_SUFFIX if role == COLUMN else ZARR_SUFFIX
    label = found.path.rpartition("/")[2].removesuffix(suffix)
    if not is_summary_label(manifest, label):
        site.fault(
            rules.SUMMARY_PLACE, f"its name is not {ALL}{suffix}, or that with one of the store's windows"
        )
        return None
    provenance = object_at(object_at(metadata, "attributes"), _PROVENANCE[role])
    for key, expected in (("node", found.shard), ("window", label)):
        if provenance.get(key, expected) != expected:
            message = f"{_PROVENANCE[role]}.{key} is not that of its path"
            site.fault(rules.SUMMARY_PLACE, message, expected, provenance[key])
    return label


def _check_leaf_place(product: Site, manifest: Manifest, found: Found, stamp: Document) -> str:
    """Return the leaf's label, which is `all` under the schedule none."""
    site = product.at(found.path, found.shard)
    site.summary.counts["leaves"] += 1
    site.check(LEAF_NAME_RULES[manifest.version], rules.NO_MIXING, rules.MIXED_ORDERS, rules.ONE_LEAF)
    if manifest.windowed:
        site.check(rules.LABEL_GRAMMAR, *[rules.DECLARED_LABEL] * (manifest.schedule == EXPLICIT))
    named, window = parse_leaf_name(manifest, found.path.rpartition("/")[2])
    if named is None:
        named = check_shard_key(site, manifest, found.shard, window, stamp)
    else:
        site.check(rules.LEAF_PATH, rules.NO_POINTS_IN_PATHS)
    if named != found.shard:
        raise _misplaced(product, manifest, found, named, window)
    if order_of_id(found.shard) != manifest.shard_order:
        message = "the leaf is not at the manifest's shard order"
        site.fault(rules.MIXED_ORDERS, message, manifest.shard_order, order_of_id(found.shard))
    site.summary.add_shard(found.shard, manifest)
    return window or ALL


def _misplaced(product: Site, manifest: Manifest, found: Found, named: str, window: str | None) -> Rejected:
    product.summary.excused.add(named)
    proper = leaf_path(manifest, named, window)
    with suppress(Rejected):
        if stamp_of(read_metadata(product.store, join(product.folder, proper)) or {}) is not None:
            return Rejected(
                rules.ONE_LEAF, f"it is a second leaf of {named}, beside {proper}", proper, found.path
            )
    rule, source = (rules.SHARD_KEY, "shard_key") if manifest.version == 3 else (rules.LEAF_PATH, "name")
    return Rejected(
        rule, f"its {source} says {named}, but it is in the folder of {found.shard}", proper, found.path
    )
