"""Stores with everything that can mislead a walk at once, in each layout and for each operation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from conformance.forge.edits import DROP
from conformance.forge.hive.encoding import Encoding, LeafForm, write
from conformance.forge.hive.model import Leaf, Model, Product
from conformance.forge.hive.store import HiveStore
from conformance.suite.engine.family import Draft
from conformance.suite.engine.large import LargeFamily, Plan, large_family
from conformance.suite.engine.operation import Operation
from conformance.suite.hive.capabilities import GROUPING, VERSIONED, for_layout
from conformance.suite.hive.judging import right_or_refused
from conformance.suite.hive.reading import CELLS, COORDINATE, LEAVES, SHARED_CELLS
from conformance.suite.hive.specimens import SELECTIONS, Specimen, bare, draft_of, slug
from reference.mortie.exact.strings import from_decimal
from reference.mortie.hive.bitmap import COVERAGE_NAME
from reference.mortie.hive.dggs import MORTON, SPHERICAL
from reference.mortie.hive.documents import Document
from reference.mortie.hive.ids import descendant
from reference.mortie.hive.manifest import MANIFEST_NAME, Manifest
from reference.mortie.hive.names import ZARR_SUFFIX, leaf_path, sidecar_name
from reference.mortie.hive.paths import node_path
from reference.mortie.hive.stamps import METADATA_NAME, STAMP_KEY
from reference.mortie.hive.windows import ALL, DAY, EXPLICIT, Window, calendar_window
from reference.mortie.requirements import coverage, hive

_PRODUCT = "4_melt"
_SHARD_ORDER, _CELL_ORDER = 3, 5
_LAST_YEAR = calendar_window("yearly", "9998")
_OUT_OF_ORDER = {"melt-2": _LAST_YEAR, "2-melt": Window(-DAY, 0), "melt": Window(0, _LAST_YEAR.start)}
_LIKE_FOLDERS = {label: Window(at * DAY, (at + 1) * DAY) for at, label in enumerate(("2", "4", "23", "-4"))}
"""Labels that could also name a folder of the digit tree."""


@dataclass(frozen=True)
class Layout:
    version: int
    grouping: int
    schedule: str = "none"
    window: str | None = None
    others: tuple[str, ...] = ()
    """Windows that are not asked for."""

    @property
    def manifest(self) -> Manifest:
        windows = _OUT_OF_ORDER if self.window in _OUT_OF_ORDER else _LIKE_FOLDERS
        windows = windows if self.schedule == EXPLICIT else {}
        return Manifest(self.version, _SHARD_ORDER, _CELL_ORDER, self.grouping, self.schedule, windows)

    def path(self, shard: str) -> str:
        return f"{_PRODUCT}/{leaf_path(self.manifest, shard, self.window)}"

    def store(self, operation: Operation, name: str, leaves: list[Leaf], edit: "Edit") -> Draft:
        model: Model = {_PRODUCT: Product(self.manifest, leaves)}
        specimen = Specimen(model, Encoding(root_moc="stale"), _PRODUCT, self.window)
        # A store's own folder may be named as a leaf is.
        return _edited(operation, specimen, f"{name}-{slug(operation)}{ZARR_SUFFIX}", partial(edit, self))


Edit = Callable[[Layout, HiveStore], None]


def _edited(operation: Operation, specimen: Specimen, name: str, edit: Callable[[HiveStore], None]) -> Draft:
    question = specimen.question(operation, name)
    edit(question.arguments["store"].content)
    return draft_of(operation, question)


def _spoil(files: HiveStore, folder: str, order: int = _CELL_ORDER) -> None:
    """A reader that looks into this folder at all refuses the store."""
    files.edit(f"{folder}/{order}/{METADATA_NAME}", "attributes", "dggs", latitude=SPHERICAL)
    files.put(f"{folder}/{COVERAGE_NAME}", b"").put(f"{folder}/{order}/{MORTON}/c/0", b"cut")


def _at_mixed_orders(layout: Layout, operation: Operation, name: str) -> Draft:
    def leaf(shard: str, *ranks: int) -> Leaf:
        return Leaf(shard, ranks or [0], layout.window)

    leaves = [
        # Below an overview and debris, and two orders finer than the manifest says.
        replace(leaf("4"), overview=True),
        replace(leaf("411"), committed=False),
        leaf("411234"),
        # With a path_grouping of 2 or 3, the folder of one starts the name of its sibling.
        leaf("-421", 17),
        leaf("-4223", *range(16)),
        leaf("-42241", 1, 2),
        leaf("-6", 1000),
        *(Leaf(shard, [2], other) for other in layout.others for shard in ("-42", "-4223")),
    ]
    # One leaf inside another would give some words twice.
    leaves += [leaf("-6444", 15), leaf("-64441", 0)] * (operation is not COORDINATE)
    return layout.store(operation, name, leaves, _mislead)


def _mislead(layout: Layout, files: HiveStore) -> None:
    _spoil(files, layout.path("411"))
    files.move(f"{_PRODUCT}/4/{layout.window or ALL}{ZARR_SUFFIX}", layout.path("4"))


def _by_a_root_moc(layout: Layout, operation: Operation, name: str) -> Draft:
    """One run crosses folders at each level. It starts with debris, and has a shard of other windows."""
    leaves = [
        Leaf("-2143", [0], layout.window, committed=False),
        Leaf("-2144", [1], layout.window),
        *(Leaf("-2211", [2], window) for window in layout.others[:1] or [layout.window]),
        Leaf("-2212", range(16), layout.window),
        Leaf("6444", [3], layout.window),
    ]
    return layout.store(operation, name, leaves, _as_zagg_states_it)


def _as_zagg_states_it(layout: Layout, files: HiveStore) -> None:
    _spoil(files, layout.path("-2143"))
    files.edit(f"{_PRODUCT}/{COVERAGE_NAME}", source="sweep", generated_at="2026-01-01T00:00:00Z")
    files.edit(f"{_PRODUCT}/{MANIFEST_NAME}", split_schedule=[1] * _SHARD_ORDER)
    shardmap = sidecar_name(layout.manifest, layout.window, "shardmap")
    files.put(f"{_PRODUCT}/{node_path('-2212', layout.grouping)}/{shardmap}")
    if layout.window:
        clock = {"scale": "gps", "units": "days", "epoch": "2018-01-01T00:00:00+00:00"}
        files.edit(f"{_PRODUCT}/{MANIFEST_NAME}", "temporal", **clock)
    if layout.version == 3:
        for shard, key in {"-2144": from_decimal("-2144"), "6444": DROP}.items():
            files.edit(f"{layout.path(shard)}/{METADATA_NAME}", "attributes", STAMP_KEY, shard_key=key)


_ARRANGEMENTS = {
    "mixed-version1": (_at_mixed_orders, Layout(1, 1)),
    "mixed-version2": (_at_mixed_orders, Layout(2, 3, EXPLICIT, "melt", ("melt-2",))),
    "mixed-version3": (_at_mixed_orders, Layout(3, 2, EXPLICIT, "melt", ("2-melt",))),
    "digits-version2": (_at_mixed_orders, Layout(2, 1, EXPLICIT, "2", ("23",))),
    "digits-version3": (_at_mixed_orders, Layout(3, 1, EXPLICIT, "2", ("4", "-4"))),
    "digit-pairs-version3": (_at_mixed_orders, Layout(3, 2, EXPLICIT, "23", ("2",))),
    "listed-version2": (_by_a_root_moc, Layout(2, 2, "daily", "19691231", ("19700101",))),
    "listed-version3": (_by_a_root_moc, Layout(3, 2, "monthly", "202511", ("202501",))),
}


def _plans(operation: Operation) -> Iterator[Plan]:
    for name, (arrange, layout) in _ARRANGEMENTS.items():
        needs = for_layout(layout.version, layout.grouping)
        yield Plan(name, partial(arrange, layout, operation, name), size=0, needs=needs)


CROWDED = [
    LargeFamily(
        hive.TERMINATION,
        operation,
        f"crowded.{slug(operation)}",
        "A walk that is right for debris, overviews, windows, groupings and mixed orders only one at a time.",
        partial(_plans, operation),
    )
    for operation in SELECTIONS
]

_PLAIN = Manifest(1, 1, 3)


def _among_old_data(operation: Operation) -> Draft:
    def edit(files: HiveStore) -> None:
        for run in ("run-a-1", "run-b-10"):
            _spoil(files, f"4/1/41.zarr/{run}", 3)
        # The first leaf was once unversioned. The second has a finished version, but no pointer to it.
        for name in ("3", COVERAGE_NAME):
            files.move(f"4/1/41.zarr/run-a-1/{name}", f"4/1/41.zarr/{name}", keep=True)
        files.move("4/3/43.zarr", "4/2/42.zarr", keep=True)
        files.edit(f"4/2/42.zarr/{METADATA_NAME}", attributes={})
        files.move("4/3/43.zarr/run-b-1", "4/3/43.zarr/run-c-2")
        files.edit(f"4/3/43.zarr/{METADATA_NAME}", "attributes", STAMP_KEY, current="run-c-2")

    forms = [LeafForm(versioned=True, other_runs=True), LeafForm(versioned=True)]
    specimen = Specimen(bare(_PLAIN, Leaf("41", [0, 5]), Leaf("43", [7])), Encoding(forms, root_moc=None))
    return _edited(operation, specimen, f"old-data-{slug(operation)}", edit)


def _with_run_names(operation: Operation) -> Draft:
    names = {"41": "run-20260721T005356.123Z-1", "42": "run-a_b.zarr-2", "43": "run-0-0"}

    def edit(files: HiveStore) -> None:
        for shard, name in names.items():
            leaf = leaf_path(_PLAIN, shard)
            files.move(f"{leaf}/run-b-1", f"{leaf}/{name}")
            files.edit(f"{leaf}/{METADATA_NAME}", "attributes", STAMP_KEY, current=name)

    forms = [*[LeafForm(versioned=True)] * len(names), LeafForm()]
    leaves = (Leaf(shard, [at]) for at, shard in enumerate([*names, "44"]))
    specimen = Specimen(bare(_PLAIN, *leaves), Encoding(forms))
    return _edited(operation, specimen, f"run-names-{slug(operation)}", edit)


def _old_data(operation: Operation) -> Iterator[Plan]:
    yield Plan("unusual-names", partial(_with_run_names, operation), size=0)
    yield Plan("spoiled", partial(_among_old_data, operation), size=0)


OLD_DATA = [
    LargeFamily(
        hive.CURRENT_VERSION,
        operation,
        f"old-data.{slug(operation)}",
        "Data that is read from wherever it is found, or from the version that another leaf named.",
        partial(_old_data, operation),
        [VERSIONED],
    )
    for operation in (CELLS, COORDINATE)
]


def _with_attributes(name: str, *attributes: Document) -> Draft:
    shards = [descendant("1", at, 1) for at in range(len(attributes))]

    def edit(files: HiveStore) -> None:
        for shard, changes in zip(shards, attributes, strict=True):
            files.edit(f"{leaf_path(_PLAIN, shard)}/{METADATA_NAME}", "attributes", **changes)

    specimen = Specimen(bare(_PLAIN, *(Leaf(shard, [0]) for shard in shards)), Encoding(root_moc=None))
    return _edited(LEAVES, specimen, name, edit)


@large_family(hive.OVERVIEW_ROLE, LEAVES, hunts="Any role at all taken for that of an overview.")
def other_roles() -> Iterator[Plan]:
    roles = ({"role": role, "overview": True} for role in ("source", None, "no-overview", "overview-source"))
    yield Plan("are-sources", partial(_with_attributes, "other-roles", *roles), size=0)


@large_family(hive.COMMIT_STAMP, LEAVES, hunts="A leaf silently left out for what its stamp lacks or says.")
def faulty_stamps() -> Iterator[Plan]:
    def make() -> Draft:
        stamps: list[Document] = [{}, {"complete": False, "cells_with_data": 0}]
        draft = _with_attributes("faulty-stamps", *({STAMP_KEY: stamp} for stamp in stamps))
        either = right_or_refused("a reader may refuse a stamp that has no coverage", ["11", "12"])
        return replace(draft, intent=either)

    yield Plan("still-commit", make, size=0)


@large_family(coverage.OCCUPANCY, CELLS, hunts="A leaf's cell order taken from the manifest, not its stamp.")
def own_cell_order() -> Iterator[Plan]:
    def make() -> Draft:
        coarse = Product(Manifest(1, 0, 2), [Leaf("3", [1, 14])])
        fine = Product(Manifest(1, 2, 5), [Leaf("-411", [1, 62])])
        question = Specimen(bare(_PLAIN, Leaf("41", [1])), Encoding(root_moc=None)).question(
            CELLS, "own-order"
        )
        files, cells = question.arguments["store"].content, question.result
        for product in (coarse, fine):
            files |= write({None: product}, Encoding(root_moc=None)).remove(MANIFEST_NAME)
            cells += product.cells(None)
        return draft_of(CELLS, question)

    yield Plan("coarser-and-finer", make, size=0)


def _among_products(operation: Operation) -> Draft:
    """They share a recipe and their orders, and differ in layout. Some cannot be read at all."""
    layouts = {"a": replace(_PLAIN, shard_order=2, grouping=2), "m": replace(_PLAIN, shard_order=2)}
    model: Model = {name: Product(each, [Leaf("412", [1, 2])]) for name, each in layouts.items()}

    def edit(files: HiveStore) -> None:
        for name in layouts:
            files.edit(f"{name}/{MANIFEST_NAME}", semantic_hash="5e" * 32)
        for name in ("b", "z"):
            files.move("m", name, keep=True).edit(f"{name}/{MANIFEST_NAME}", spec="morton-hive/9")

    specimen = Specimen(model, product="m", other_product="a")
    return _edited(operation, specimen, f"among-products-{slug(operation)}", edit)


def _neighbours(operation: Operation) -> Iterator[Plan]:
    yield Plan("other-products", partial(_among_products, operation), size=0, needs=[GROUPING])


NEIGHBOURS = [
    LargeFamily(
        hive.TERMINATION,
        operation,
        f"neighbours.{slug(operation)}",
        "A product that takes its layout, or a refusal, from another under the same root.",
        partial(_neighbours, operation),
    )
    for operation in (CELLS, SHARED_CELLS)
]
