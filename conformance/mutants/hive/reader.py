"""Mistakes and lawful choices in reading a morton-hive store (§6, §7)."""

from functools import partial

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Lawful, Mutant
from conformance.suite.engine.profiles import HIVE_READER
from reference.mortie.requirements import coverage, dggs, hive, leaf_data, words

_READER, _MANIFEST, _STAMPS, _DGGS = (
    f"reference.mortie.hive.{name}" for name in ("reader", "manifest", "stamps", "dggs")
)
_OPERATIONS = "conformance.suite.hive.reading"
_in_leaves = partial(Edit, _READER, "Product.leaves")
_in_parse_manifest = partial(Edit, _MANIFEST, "parse_manifest")
_in_zarrs_under = partial(Edit, _READER, "Product._zarrs_under")


def _by_root_moc(listed: str) -> Edit:
    """Keep only the leaves that `listed`, an expression for a root MOC or None, holds."""
    kept = "leaf.window == window and (moc is None or leaf.shard in moc)"
    walked = "return [leaf for leaf in product.leaves() if {}]".format
    return Edit(_OPERATIONS, "_leaves_in", walked("leaf.window == window"), f"moc = {listed}\n{walked(kept)}")


MANIFESTS = [
    Mutant(
        "hive-spec-matched-by-prefix",
        hive.VERSION,
        "The spec is matched by its start, so morton-hive/10 passes for morton-hive/1.",
        Edit(_MANIFEST, "_version", "if spec == known: ...", "if str(spec).startswith(known): ..."),
    ),
    Mutant(
        "hive-later-version-read",
        hive.VERSION,
        "A version that the reader does not know is read as the latest that it does.",
        Edit(_MANIFEST, "_version", "raise Unsupported(...)", "return 3\nOLD"),
    ),
    Mutant(
        "hive-manifest-optional",
        hive.MANIFEST,
        "A store without a manifest is read as morton-hive/1.",
        Edit(
            _READER,
            "read_manifest",
            "raise Rejected(MANIFEST, ...) from None",
            "return {'spec': 'morton-hive/1', 'shard_order': 1, 'cell_order': 3}",
        ),
    ),
    Mutant(
        "hive-order-0-is-absent",
        hive.ORDERS,
        "A shard_order of 0 is taken to be missing.",
        _in_parse_manifest("0 <= shard_order <= ... <= ...", "0 < shard_order <= ... <= ..."),
    ),
    Mutant(
        "hive-grouping-0-is-default",
        hive.GROUPING_VALUE,
        "A path_grouping of 0 is read as 1.",
        _in_parse_manifest("document.get('path_grouping', 1)", "document.get('path_grouping') or 1"),
    ),
    Mutant(
        "hive-grouping-from-split-schedule",
        hive.DIGIT_PATH,
        "The width of a folder is taken from zagg's split_schedule, which does not describe the path.",
        _in_parse_manifest("document.get('path_grouping', 1)", 'document.get("split_schedule", [1])[0]'),
    ),
    Mutant(
        "hive-version2-always-windowed",
        hive.SCHEDULE,
        "A morton-hive/2 store with the schedule none is refused.",
        Edit(_MANIFEST, "_schedule", "... not in SCHEDULES", "... not in SCHEDULES[1:]"),
    ),
]

WALKS = [
    Mutant(
        "hive-southern-bases-not-walked",
        hive.DIGIT_PATH,
        "The walk enters only folders named by digits, and so no southern base cell.",
        Edit(_READER, "Product.zarrs", "base in present", "OLD and base.isdigit()"),
    ),
    Mutant(
        "hive-walk-ends-at-a-leaf",
        hive.TERMINATION,
        "The walk goes no deeper than a node that holds a zarr.",
        _in_zarrs_under(
            "kind is Kind.DIGITS", "OLD and Kind.ZARR not in kinds.values()", where="kinds.items"
        ),
    ),
    Mutant(
        "hive-walk-ends-at-shard-order",
        hive.TERMINATION,
        "The walk goes no deeper than the manifest's shard_order.",
        Edit(
            _READER,
            "Product._zarrs_under(node)",
            "kind is Kind.DIGITS",
            "OLD and node.count('/') < self.manifest.shard_order",
        ),
    ),
    Mutant(
        "hive-debris-is-data",
        hive.COMMIT_STAMP,
        "Any leaf with a zarr.json is taken to be committed.",
        _in_leaves("stamp is not None", "metadata", where="role_of(metadata)"),
    ),
    Mutant(
        "hive-null-stamp-is-a-stamp",
        hive.COMMIT_STAMP,
        "A leaf is taken to be committed if the stamp's key is there, even with null.",
        _in_leaves(
            "stamp is not None and role_of(metadata) is None",
            "'morton_hive_commit' in metadata.get('attributes', {}) and (not role_of(metadata))",
        ),
    ),
    Mutant(
        "hive-root-moc-is-a-commit",
        hive.COMMIT_STAMP,
        "A shard that the root MOC lists is taken to be committed.",
        Edit(
            _OPERATIONS,
            "_shards(store, product, window)",
            "return [leaf.shard for leaf in ...]",
            "if not window and (moc := open_product(LocalStore(store),"
            " product).root_moc()): return list(moc.shards())\nOLD",
        ),
    ),
    Mutant(
        "hive-overview-known-by-name",
        hive.OVERVIEW_ROLE,
        "An overview is known by a name that is no id, and its role is not read.",
        _in_leaves(
            "role_of(metadata) is None",
            "self.manifest.version == 3 or '/all.' not in path",
            where="self.metadata(path)",
        ),
    ),
    Mutant(
        "hive-any-role-is-an-overview",
        hive.OVERVIEW_ROLE,
        "A zarr with any role at all is taken for an overview.",
        Edit(_STAMPS, "role_of", "role in (OVERVIEW, COLUMN)", "role"),
    ),
    Mutant(
        "hive-walk-ends-at-debris",
        hive.TERMINATION,
        "The walk goes no deeper than a node that holds debris.",
        _in_zarrs_under(
            "kind is Kind.DIGITS",
            "OLD and all(stamp_of(self.metadata(key)) is not None for key in kinds if key.endswith('.zarr'))",
            where="kinds.items",
        ),
    ),
    Mutant(
        "hive-role-from-depth",
        hive.OVERVIEW_ROLE,
        "Every zarr above the manifest's shard_order is taken for an overview.",
        _in_leaves(
            "if stamp is not None and role_of(metadata) is None: ...",
            "order = order_of_id(node_id(path.rpartition('/')[0], self.manifest.grouping))\n"
            "if stamp is not None and order >= self.manifest.shard_order: ...",
            where="self.metadata(path)",
        ),
    ),
    Mutant(
        "hive-column-is-a-leaf",
        hive.ZAGG_SIDECAR,
        "A column of zagg's, *.pyramid.zarr, is taken for a second leaf of its shard.",
        Edit(_STAMPS, "role_of", "role in (OVERVIEW, COLUMN)", "role == OVERVIEW"),
        _in_leaves(
            "Leaf(path, *parse_leaf_path(self.manifest, path), stamp)",
            "Leaf(path, node_id(path.rpartition('/')[0]), None, stamp)",
        ),
    ),
    Mutant(
        "hive-window-matched-by-ending",
        hive.WINDOWED_LEAF_NAME,
        "A window's leaves are those whose names end in its label.",
        Edit(
            _OPERATIONS, "_leaves_in", "leaf.window == window", '(leaf.window or "").endswith(window or "")'
        ),
    ),
    Mutant(
        "hive-declared-all-refused",
        hive.ALL_STAYS_READABLE,
        "A morton-hive/2 store that declares the window all is refused.",
        Edit(_MANIFEST, "_explicit_windows", "label == ALL and version == 3", "label == ALL"),
    ),
    Mutant(
        "hive-products-under-a-manifest",
        hive.ROOT_FORMS,
        "Products are looked for even where the root has a manifest.",
        Edit(_READER, "product_names", "if has_manifest(store, ''): return []", ""),
    ),
    Mutant(
        "hive-any-folder-is-a-product",
        hive.PRODUCT_NAME,
        "A folder with a manifest is listed as a product whatever its name.",
        Edit(_READER, "product_names", "check_product_name(child.name)", "child.name"),
    ),
    Mutant(
        "hive-foreign-root-moc-trusted",
        coverage.ROOT_KEYS,
        "A root MOC of another spec is used to find the leaves.",
        _by_root_moc("product.root_moc()"),
        Edit(
            _READER, "Product.root_moc", "parse_ranges(...)", "parse_ranges(... | {'spec': 'morton-moc/1'})"
        ),
    ),
    Lawful(
        "hive-root-moc-trusted",
        [HIVE_READER],
        "A reader goes by the root MOC, and refuses a store in which it is damaged.",
        _by_root_moc("product.root_moc()"),
    ),
    Lawful(
        "hive-closed-names-enforced",
        [HIVE_READER],
        "A reader refuses a store with a file in a node that the text does not declare.",
        _in_zarrs_under(
            "for path, kind in kinds.items(): ...",
            "if set(kinds.values()) - {Kind.DIGITS, Kind.ZARR, Kind.SIDECAR}: raise Rejected(MANIFEST,"
            " 'undeclared')\nOLD",
        ),
    ),
]

CONTENTS = [
    Mutant(
        "hive-box-is-occupancy",
        coverage.OCCUPANCY,
        "Every cell in a leaf's box is taken to be occupied.",
        Edit(_READER, "Product.cells", "envelope.encoding == BITMAP", "False"),
    ),
    Mutant(
        "hive-full-is-empty",
        coverage.FULL,
        "A leaf without a bitmap is taken to have no occupied cell.",
        Edit(_READER, "Product.cells", "[leaf.shard]", "[]"),
    ),
    Mutant(
        "hive-no-encoding-is-full",
        coverage.BOX_ONLY,
        "An envelope without an encoding is taken to be full.",
        Edit(_STAMPS, "parse_envelope", 'coverage.get("encoding")', 'coverage.get("encoding", FULL)'),
    ),
    Mutant(
        "hive-current-not-followed",
        hive.CURRENT_VERSION,
        "A versioned leaf's data is looked for at its root.",
        Edit(_READER, "Product.data_path", "join(leaf.path, version_of(leaf.stamp))", "leaf.path"),
    ),
    Mutant(
        "hive-latitude-not-compared",
        dggs.ONE_CONVENTION,
        "Covers are combined without a look at their latitude conventions.",
        Edit(_DGGS, "common_latitude", "len(found) > 1", "False"),
    ),
    Mutant(
        "hive-latitude-of-first-leaf",
        dggs.ONE_CONVENTION,
        "A store's latitude convention is taken from its first leaf.",
        Edit(_READER, "Product.latitude", "self.leaves()", "[*OLD][:1]"),
    ),
    Mutant(
        "hive-latitude-at-one-order",
        dggs.ONE_CONVENTION,
        "Latitude conventions are compared only among the leaves at the manifest's shard order.",
        Edit(
            _READER,
            "Product.latitude",
            "self.leaves()",
            "[each for each in OLD if order_of_id(each.shard) == self.manifest.shard_order]",
        ),
    ),
    Mutant(
        "hive-cell-order-from-manifest",
        coverage.OCCUPANCY,
        "A leaf's cell order is taken from the manifest, and not from its stamp.",
        Edit(
            _STAMPS,
            "parse_envelope",
            "coverage.get('cell_order', manifest.cell_order)",
            "manifest.cell_order",
        ),
    ),
    Mutant(
        "hive-last-leaf-only",
        leaf_data.WORDS_IN_PLACE,
        "Each leaf's words replace those of the leaves before it.",
        Edit(_OPERATIONS, "_coordinate", "words += _words_in(store, ...)", "words = _words_in(store, ...)"),
    ),
    Mutant(
        "hive-words-by-stride",
        words.TAIL_SUFFIX,
        "A leaf's words are derived from the step between its first two, which is uneven past order 27.",
        Edit(
            _OPERATIONS,
            "_words_in",
            "return words",
            "words = [words[0] + rank * (words[:2][-1] - words[0]) for rank in range(len(words))]\nOLD",
        ),
    ),
]
