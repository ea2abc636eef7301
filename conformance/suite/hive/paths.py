"""The operations on leaf paths and sidecar names (§6.1 to §6.4, §6.6)."""

from random import Random

from conformance import wire
from conformance.suite.engine.expectation import Survival
from conformance.suite.engine.operation import Arguments, Capability, Domain, Operation
from conformance.suite.engine.profiles import HIVE_NAMES
from conformance.suite.hive import draws
from conformance.suite.hive.capabilities import for_layout
from conformance.suite.hive.judging import Demand, denial, predicate, right_or_refused
from conformance.suite.mortie.words.draws import rarely
from reference.mortie.hive import names
from reference.mortie.hive.ids import is_id, order_of_id
from reference.mortie.hive.manifest import SPECS, Manifest
from reference.mortie.hive.windows import ALL, EXPLICIT, NONE, Window, check_explicit_label
from reference.mortie.layout import MAX_ORDER, POINT_MARK
from reference.mortie.requirements import hive as must

_WINDOW = wire.optional(wire.TEXT)
_LAYOUT = "`version` is the n of morton-hive/n, and `grouping` is the manifest's path_grouping."
_WINDOW_SUMMARY = "`window` is null under the schedule none; refuse a label outside [0-9A-Za-z-]{1,32}."
POINT_CHOICE = "a point is refused, or stands for its area"


class _AnyStore(Manifest):
    """A store that declares every label, so that only the grammar of names is left to check."""

    def window(self, label: str) -> Window:
        check_explicit_label(label)
        return Window(0, 1)


def _store(version: int, grouping: int, windowed: bool) -> Manifest:
    return _AnyStore(version, 0, MAX_ORDER, grouping, EXPLICIT if windowed else NONE)


def leaf_path(version: int, grouping: int, shard: str, window: str | None) -> str:
    return names.leaf_path(_store(version, grouping, window is not None), shard, window)


def parse_leaf_path(version: int, grouping: int, path: str) -> tuple[str, str | None]:
    windowed = not path.endswith(f"/{ALL}{names.ZARR_SUFFIX}") if version == 3 else "_" in path
    return names.parse_leaf_path(_store(version, grouping, windowed), path)


def stats_name(version: int, window: str | None) -> str:
    return names.sidecar_name(_store(version, 1, window is not None), window)


def _needs(arguments: Arguments) -> list[Capability]:
    return for_layout(arguments["version"], arguments.get("grouping", 1))


def _is_layout(version: int, grouping: int = 1, **_: object) -> bool:
    return version in SPECS and grouping >= 1


def _is_leaf(version: int, grouping: int, shard: str, **_: object) -> bool:
    return _is_layout(version, grouping) and (is_id(shard) or _is_point(shard))


def _is_point(shard: str) -> bool:
    area = shard.removesuffix(POINT_MARK)
    return area != shard and is_id(area) and order_of_id(area) == MAX_ORDER


def _is_asked(version: int, grouping: int, path: str) -> bool:
    """Whether a slash at either end belongs to a path is a matter of notation."""
    return _is_layout(version, grouping) and version != 1 and path == path.strip("/")


def _no_such_store(arguments: Arguments) -> Demand:
    """The text does not say what a function does for a window that no store of this version has."""
    if arguments["version"] == 1 and arguments["window"] is not None:
        return must.NO_MIXING, Survival()
    return (
        (must.RESERVED_ALL, Survival()) if (arguments["version"], arguments["window"]) == (3, ALL) else None
    )


def _classify_leaf(arguments: Arguments) -> Demand:
    if _is_point(shard := arguments["shard"]):
        path = leaf_path(**{**arguments, "shard": shard.removesuffix(POINT_MARK)})
        return must.NO_POINTS_IN_PATHS, right_or_refused(POINT_CHOICE, path)
    return _no_such_store(arguments)


def _any_window(rng: Random, version: int) -> str | None:
    return draws.any_label(rng) if version > 1 and rng.randrange(3) else None


def _generate_stats(rng: Random) -> Arguments:
    version = rng.randint(1, 3)
    window = _any_window(rng, version)
    return {
        "version": version,
        "window": draws.one_edit(rng, window, "_a") if window and rarely(rng) else window,
    }


def _any_grouping(rng: Random) -> int:
    return rng.choice((1, 1, 1, 2, 3, 4, 7, 29, 30))


def _generate_leaf(rng: Random) -> Arguments:
    return {**_generate_stats(rng), "grouping": _any_grouping(rng), "shard": draws.any_shard(rng)}


def _generate_path(rng: Random, first_version: int = 1) -> Arguments:
    version, grouping = rng.randint(first_version, 3), _any_grouping(rng)
    path = leaf_path(version, grouping, draws.any_shard(rng), _any_window(rng, version))
    return {"version": version, "grouping": grouping, "path": path}


def _generate_near_path(rng: Random) -> Arguments:
    sound = _generate_path(rng, first_version=2)
    path = draws.one_edit(rng, sound["path"], "01457-_/p")
    return {**sound, "path": path.strip("/")} if rng.randrange(3) else sound


LEAF_PATH = Operation(
    "hive_leaf_path",
    "Return the path of a shard's leaf from the product root, with no slash at either end: "
    f"4/331/422/41/433142241.zarr. {_LAYOUT} `shard` is a decimal id. {_WINDOW_SUMMARY}",
    profile=HIVE_NAMES,
    requirement=must.DIGIT_PATH,
    parameters={"version": wire.INT, "grouping": wire.INT, "shard": wire.TEXT, "window": _WINDOW},
    result=wire.TEXT,
    oracle=leaf_path,
    generate=_generate_leaf,
    needs=_needs,
    domain=Domain(_is_leaf, must.VERSION),
    classify=_classify_leaf,
)
PARSE_LEAF_PATH = Operation(
    "hive_parse_leaf_path",
    "Return the decimal id and the window label of the leaf at `path`, which starts at the product root. "
    f"The window is null for a leaf of the schedule none. {_LAYOUT} Refuse a label outside "
    "[0-9A-Za-z-]{1,32}.",
    profile=HIVE_NAMES,
    requirement=must.DIGIT_PATH,
    parameters={"version": wire.INT, "grouping": wire.INT, "path": wire.TEXT},
    result=wire.record(shard=wire.TEXT, window=_WINDOW),
    oracle=parse_leaf_path,
    generate=_generate_path,
    needs=_needs,
    domain=Domain(_is_layout, must.VERSION),
)
IS_LEAF_PATH = Operation(
    "hive_is_leaf_path",
    "Return whether a source leaf can have this path from the product root, under some schedule. "
    f"{_LAYOUT} The version is 2 or 3, since a /1 store is a /2 store with the schedule none.",
    profile=HIVE_NAMES,
    requirement=must.DIGIT_PATH,
    parameters=PARSE_LEAF_PATH.parameters,
    result=wire.BOOL,
    oracle=predicate(parse_leaf_path),
    generate=_generate_near_path,
    needs=_needs,
    domain=Domain(_is_asked, must.DIGIT_PATH),
    classify=denial(parse_leaf_path),
)
STATS_NAME = Operation(
    "hive_stats_name",
    "Return the name of the stats sidecar beside a leaf, such as stats_2025.json. `version` is the n of "
    f"morton-hive/n. {_WINDOW_SUMMARY}",
    profile=HIVE_NAMES,
    requirement=must.SIDECAR_NAME,
    parameters={"version": wire.INT, "window": _WINDOW},
    result=wire.TEXT,
    oracle=stats_name,
    generate=_generate_stats,
    needs=_needs,
    domain=Domain(_is_layout, must.VERSION),
    classify=_no_such_store,
)
