"""Cases for readers of whole stores (§6, §7)."""

from collections.abc import Callable, Iterator

from conformance.suite.engine.case import Dataset
from conformance.suite.engine.expectation import Refusal
from conformance.suite.engine.family import Draft, accepts, expects, family, rejects
from conformance.suite.engine.operation import Arguments
from conformance.suite.hive import stores
from conformance.suite.hive.capabilities import GROUPING, VERSIONED, WINDOW_ONLY, WINDOWS
from conformance.suite.hive.judging import right_or_refused
from conformance.suite.hive.reading import CELLS, COORDINATE, LEAVES, PRODUCTS, SHARED_CELLS
from reference.mortie.exact.strings import from_decimal
from reference.mortie.requirements import coverage, dggs, hive, leaf_data, words

_FALL_BACK = "a reader refuses a damaged root MOC, or walks the tree"


def _of(store: Callable[[], Dataset], window: str | None = None, product: str | None = None) -> Arguments:
    return {"store": store(), "product": product, "window": window}


@family(hive.DIGIT_PATH, LEAVES, hunts="A walk that skips base cells, or a grouping that is assumed.")
def found() -> Iterator[Draft]:
    yield accepts("with-root-moc", **_of(stores.listed))
    yield accepts("without-root-moc", **_of(stores.unlisted))
    yield accepts("base-cell", **_of(stores.depth0))
    yield accepts("grouped-with-root-moc", **_of(stores.grouped)).needing(GROUPING)
    yield accepts("grouped-without-root-moc", **_of(stores.grouped_unlisted)).needing(GROUPING)


@family(hive.DIGIT_PATH, LEAVES, hunts="A grouped store read as empty.", unless=[GROUPING])
def grouping_not_known() -> Iterator[Draft]:
    yield expects("by3", Refusal(), **_of(stores.grouped))


@family(hive.TERMINATION, LEAVES, hunts="A walk that ends at the first leaf, or at the manifest's order.")
def walked_to_the_end() -> Iterator[Draft]:
    yield accepts("mixed-orders", **_of(stores.mixed_orders))


@family(hive.COMMIT_STAMP, LEAVES, hunts="A folder, a zarr.json or a root MOC taken for a commit.")
def committed() -> Iterator[Draft]:
    yield accepts("debris", **_of(stores.debris))
    yield accepts("listed-but-not-stamped", **_of(stores.stale_root))
    yield accepts("no-leaf", **_of(stores.empty))


@family(hive.COMMIT_STAMP, CELLS, hunts="The bitmap of an unfinished leaf counted.")
def cells_of_debris() -> Iterator[Draft]:
    yield accepts("debris", **_of(stores.debris))


@family(hive.OVERVIEW_ROLE, LEAVES, hunts="An overview told from a source by its name or depth.")
def overviews() -> Iterator[Draft]:
    yield accepts("named-all", **_of(stores.overview))
    yield accepts("named-as-a-leaf", **_of(stores.overview_named_as_leaf))
    yield accepts("coarse-source", **_of(stores.mixed_orders))
    yield accepts("version3", **_of(stores.all_time)).needing(WINDOW_ONLY)


@family(hive.ZAGG_SIDECAR, LEAVES, hunts="A column of zagg's taken for a second leaf.")
def beside_zaggs_files() -> Iterator[Draft]:
    either = right_or_refused("a reader may enforce the closed set of names", ["41"])
    yield expects("column-and-sidecars", either, **_of(stores.zagg_extras))


@family(coverage.ROOT_KEYS, LEAVES, hunts="A root MOC of another spec taken for the list of shards.")
def foreign_root_moc() -> Iterator[Draft]:
    yield expects("later-spec", right_or_refused(_FALL_BACK, ["41"]), **_of(stores.foreign_root))


@family(coverage.ENDPOINT_STRING, LEAVES, hunts="A malformed endpoint that silently hides a shard.")
def malformed_root_moc() -> Iterator[Draft]:
    yield expects("digit-0", right_or_refused(_FALL_BACK, ["414", "421"]), **_of(stores.bad_endpoint))


@family(hive.MANIFEST, LEAVES, hunts="A layout guessed where there is no manifest to read.")
def bootstrap() -> Iterator[Draft]:
    yield accepts("sound", **_of(stores.one_leaf))
    yield rejects("missing", **_of(stores.no_manifest))
    yield rejects("cut-short", **_of(stores.cut_manifest))
    yield rejects("no-product-named", **_of(stores.products))
    yield rejects("no-such-product", **_of(stores.products, product="depths"))


@family(hive.VERSION, LEAVES, hunts="Names sniffed, where the spec string should decide.")
def versions() -> Iterator[Draft]:
    yield rejects("version4", **_of(stores.version4))
    yield accepts("version2-schedule-none", **_of(stores.schedule_none)).needing(WINDOWS)
    yield accepts("version3-label-like-an-id", **_of(stores.window_only, "42")).needing(WINDOW_ONLY)


@family(hive.VERSION, LEAVES, hunts="A /2 store read as an empty /1 store.", unless=[WINDOWS])
def version2_not_known() -> Iterator[Draft]:
    yield expects("yearly", Refusal(), **_of(stores.yearly, "2025"))


@family(hive.VERSION, LEAVES, hunts="A /3 store read as one with only overviews.", unless=[WINDOW_ONLY])
def version3_not_known() -> Iterator[Draft]:
    yield expects("schedule-none", Refusal(), **_of(stores.all_time))


@family(hive.WINDOWED_LEAF_NAME, LEAVES, hunts="Windows merged, or matched by an ending.", needs=[WINDOWS])
def one_window() -> Iterator[Draft]:
    yield from (accepts(year, **_of(stores.yearly, year)) for year in ("2024", "2025"))
    yield from (accepts(label, **_of(stores.explicit, label)) for label in ("41", "melt-41"))
    yield accepts("2026", **_of(stores.yearly, "2026"))


@family(
    hive.ALL_STAYS_READABLE, LEAVES, hunts="A declared all refused, or read as all time.", needs=[WINDOWS]
)
def declared_all() -> Iterator[Draft]:
    return (accepts(label, **_of(stores.declares_all, label)) for label in ("all", "late"))


@family(hive.WINDOW_ONLY_LEAF_NAME, CELLS, hunts="A shard taken from the leaf's name.", needs=[WINDOW_ONLY])
def shard_from_the_path() -> Iterator[Draft]:
    yield from (accepts(label, **_of(stores.window_only, label)) for label in ("42", "late"))
    yield accepts("all", **_of(stores.all_time))


@family(
    coverage.OCCUPANCY, CELLS, hunts="The box, or the words that are not 0, taken for the occupied cells."
)
def exact() -> Iterator[Draft]:
    yield accepts("one-leaf", **_of(stores.one_leaf))
    yield accepts("several-leaves", **_of(stores.listed))
    yield accepts("mixed-orders", **_of(stores.mixed_orders))
    yield accepts("grouped", **_of(stores.grouped)).needing(GROUPING)
    yield from (accepts(year, **_of(stores.yearly, year)).needing(WINDOWS) for year in ("2024", "2025"))


@family(leaf_data.WORDS_IN_PLACE, COORDINATE, hunts="A leaf left out, or words that are not the stored ones.")
def opened() -> Iterator[Draft]:
    yield accepts("several-leaves", **_of(stores.listed))
    yield accepts("depth0", **_of(stores.depth0))
    yield accepts("product", **_of(stores.products, product="heights"))
    yield accepts("one-window", **_of(stores.yearly, "2025")).needing(WINDOWS)
    yield accepts("schedule-none", **_of(stores.schedule_none)).needing(WINDOWS)
    yield accepts("version3", **_of(stores.all_time)).needing(WINDOW_ONLY)
    yield accepts("versioned", **_of(stores.versioned)).needing(VERSIONED)


@family(words.TAIL_SUFFIX, COORDINATE, hunts="Words derived by a stride past order 27.", needs=[GROUPING])
def finest_stores() -> Iterator[Draft]:
    yield accepts("order28", **_of(stores.order28))
    yield accepts("order29", **_of(stores.order29))


@family(hive.MANIFEST, COORDINATE, hunts="A key demanded that only zagg writes.")
def least_manifest() -> Iterator[Draft]:
    yield accepts("no-dataset", **_of(stores.only_the_named_keys))


@family(hive.COMMIT_STAMP, COORDINATE, hunts="The arrays of an unfinished leaf served.")
def data_of_debris() -> Iterator[Draft]:
    yield accepts("debris", **_of(stores.debris))


@family(hive.OVERVIEW_ROLE, COORDINATE, hunts="An overview opened as source data.")
def data_of_overviews() -> Iterator[Draft]:
    yield accepts("named-all", **_of(stores.overview))
    yield accepts("named-as-a-leaf", **_of(stores.overview_named_as_leaf))


@family(words.MIXED_WORDS, COORDINATE, hunts="Words derived from positions, and the stored ones never read.")
def stored_words() -> Iterator[Draft]:
    stored = [str(from_decimal(cell)) for cell in stores.SPARSE_CELLS]
    either = right_or_refused("the text does not say that a leaf's axis may be sparse", stored)
    yield expects("a-point-among-areas", either, **_of(stores.sparse_axis))


@family(coverage.FULL, CELLS, hunts="A leaf without a sidecar taken to be empty.")
def full_leaves() -> Iterator[Draft]:
    yield accepts("depth2", **_of(stores.unlisted))
    yield accepts("depth0", **_of(stores.depth0))


@family(coverage.BOX_ONLY, CELLS, hunts="An envelope without an encoding taken for full, or for empty.")
def only_a_box() -> Iterator[Draft]:
    either = right_or_refused("the text gives every envelope an encoding", ["412"])
    yield expects("box-is-exact", either, **_of(stores.box_only))


@family(hive.CURRENT_VERSION, CELLS, hunts="The root's folder, or the last run, read.", needs=[VERSIONED])
def current_run() -> Iterator[Draft]:
    yield accepts("beside-another-run", **_of(stores.versioned))


@family(coverage.BITMAP_SIZE, CELLS, hunts="A decoder's refusal swallowed on the way up.")
def short_sidecar() -> Iterator[Draft]:
    yield rejects("one-byte-short", **_of(stores.short_bitmap))


@family(coverage.BITMAP_STREAM, CELLS, hunts="A decoder's refusal swallowed on the way up.")
def raw_sidecar() -> Iterator[Draft]:
    yield rejects("not-compressed", **_of(stores.bitmap_not_zstd))


@family(dggs.ONE_CONVENTION, CELLS, hunts="The latitude marker read from one leaf, or from none.")
def within_a_store() -> Iterator[Draft]:
    yield accepts("spherical", **_of(stores.products, product="-7"))
    yield rejects("mixed", **_of(stores.mixed_latitudes))


@family(dggs.ONE_CONVENTION, SHARED_CELLS, hunts="Covers intersected by word, whatever their conventions.")
def across_products() -> Iterator[Draft]:
    yield accepts("both-authalic", store=stores.products(), first="heights", second="11")
    yield accepts("both-spherical", store=stores.products(), first="_", second="-7")
    yield rejects("authalic-first", store=stores.products(), first="heights", second="-7")
    yield rejects("spherical-first", store=stores.products(), first="_", second="11")


@family(
    hive.ROOT_FORMS, PRODUCTS, hunts="Products found under a manifest, or missed for looking like numbers."
)
def root_forms() -> Iterator[Draft]:
    yield accepts("products", store=stores.products())
    yield accepts("bare", store=stores.one_leaf())
    yield accepts("bare-with-a-copy", store=stores.bare_with_copy())


@family(hive.PRODUCT_NAME, PRODUCTS, hunts="Every folder with a manifest listed, whatever its name.")
def misnamed_folders() -> Iterator[Draft]:
    choice = "the text does not say that a product's manifest is looked for, or that other names are skipped"
    either = right_or_refused(choice, ["a", "z"], ["a", "scratch", "z"])
    yield expects("skipped", either, store=stores.not_products())


@family(hive.ROOT_FORMS, LEAVES, hunts="The leaves of another product, or of all of them.")
def one_product() -> Iterator[Draft]:
    return (
        accepts(f"product{name}", **_of(stores.products, product=name)) for name in ("heights", "11", "-7")
    )
