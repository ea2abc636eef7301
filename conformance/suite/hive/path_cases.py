"""Cases for leaf paths and sidecar names (§6.1 to §6.4, §6.6)."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

from conformance.suite.engine.expectation import Refusal
from conformance.suite.engine.family import Draft, Family, accepts, expects, family, rejects, survives
from conformance.suite.hive.judging import right_or_refused
from conformance.suite.hive.labels import BAD_LABELS, LABELS
from conformance.suite.hive.paths import (
    IS_LEAF_PATH,
    LEAF_PATH,
    PARSE_LEAF_PATH,
    POINT_CHOICE,
    STATS_NAME,
    leaf_path,
)
from reference.mortie.layout import BASE_COMPONENTS, MAX_ORDER
from reference.mortie.requirements import hive as must
from reference.requirement import Requirement

Leaves = Iterator[tuple[str, int, int, str, str | None]]
"""A case's name, and the version, grouping, shard and window of its leaf."""

_DIGITS = "33142241" + "1243" * 5 + "2"
"""Enough for order 29. The first eight are the text's example."""
_DEEPEST = "-3" + _DIGITS


def _both_ways(requirement: Requirement, hunts: str) -> Callable[[Callable[[], Leaves]], list[Family]]:
    """Ask for each leaf's path, for the leaf at that path, and whether it is a leaf's path."""

    def declare(leaves: Callable[[], Leaves]) -> list[Family]:
        def built() -> Iterator[Draft]:
            for name, *leaf in leaves():
                yield accepts(name, **dict(zip(LEAF_PATH.parameters, leaf, strict=True)))

        def read(first_version: int) -> Iterator[Draft]:
            for name, version, grouping, shard, window in leaves():
                path = leaf_path(version, grouping, shard, window)
                yield accepts(name, version=max(version, first_version), grouping=grouping, path=path)

        stem = leaves.__name__.replace("_", "-")
        return [
            Family(requirement, LEAF_PATH, f"{stem}.built", hunts, built),
            Family(requirement, PARSE_LEAF_PATH, f"{stem}.parsed", hunts, lambda: read(1)),
            Family(requirement, IS_LEAF_PATH, f"{stem}.checked", hunts, lambda: read(2)),
        ]

    return declare


@_both_ways(must.DIGIT_PATH, "A sign split from its base digit, or a path that ends at some fixed depth.")
def one_digit_a_level() -> Leaves:
    for base in BASE_COMPONENTS:
        yield f"base{base}", 1, 1, base, None
        yield f"base{base}-order4", 1, 1, base + "1123", None
    for order in (1, 2, 8, 18, 19, 24, 27, 28):
        yield f"order{order}", 1, 1, "4" + _DIGITS[:order], None


@_both_ways(must.DIGIT_PATH, "A path_grouping that is ignored, or that takes in the base digit.")
def whole_groups() -> Leaves:
    for grouping, order in ((2, 0), (2, 2), (2, 8), (3, 3), (3, 9), (4, 28), (29, 29)):
        for base in ("4", "-5"):
            yield f"base{base}-order{order}-by{grouping}", 1, grouping, base + _DIGITS[:order], None


@_both_ways(must.GROUPING_REMAINDER, "A remainder that is put first, dropped or joined to the last group.")
def remainders() -> Leaves:
    for grouping, order in ((2, 1), (2, 3), (3, 1), (3, 2), (3, 4), (3, 8), (4, 7), (5, 29), (30, 29)):
        for base in ("4", "-5"):
            yield f"base{base}-order{order}-by{grouping}", 1, grouping, base + _DIGITS[:order], None
    yield "windowed", 2, 3, "433142241", "2025"
    yield "window-only", 3, 3, "433142241", "2025"


@_both_ways(must.BARE_LEAF_NAME, "A name without the sign, or with only the last digits of the id.")
def bare() -> Leaves:
    yield "example", 1, 1, "-31123", None
    yield "northern", 1, 1, "31123", None


@_both_ways(must.WINDOWED_LEAF_NAME, "Another separator, a label changed on the way, or all.zarr too early.")
def windowed() -> Leaves:
    yield "schedule-none", 2, 1, "-311", None
    yield from ((name, 2, 1, "-311", label) for name, label in LABELS.items())


@_both_ways(must.ALL_STAYS_READABLE, "The reserved token applied to the frozen grammar of /2.")
def labelled_all() -> Leaves:
    yield "all", 2, 1, "411", "all"


@_both_ways(must.WINDOW_ONLY_LEAF_NAME, "An id left in the name, or a label that is taken for an id.")
def window_only() -> Leaves:
    yield "schedule-none", 3, 1, "-311", None
    yield "base-cell", 3, 1, "6", None
    yield "label-is-the-id", 3, 1, "-311", "-311"
    yield from ((name, 3, 1, "-311", label) for name, label in LABELS.items())


@_both_ways(must.NO_POINTS_IN_PATHS, "An id of order 29 that gains the mark p, or is refused as a point.")
def deepest_areas() -> Leaves:
    yield "bare", 1, 1, _DEEPEST, None
    yield "windowed", 2, 1, _DEEPEST, "2025"


@_both_ways(must.DIGIT_PATH, "A version, a sign, a grouping or a label that is handled only by itself.")
def together() -> Leaves:
    for version, grouping, order in product((2, 3), (1, 2, 7), (0, 1, 14, 29)):
        for name, window in {"none": None, "id": "-3", "long": "Z-" * 16}.items():
            case = f"version{version}-by{grouping}-order{order}-{name}"
            yield case, version, grouping, _DEEPEST[: 2 + order], window


@family(must.NO_POINTS_IN_PATHS, LEAF_PATH, hunts="The mark p carried into a path.")
def path_of_point() -> Iterator[Draft]:
    for version, grouping in ((1, 1), (1, 3), (3, 1)):
        name = f"version{version}-by{grouping}"
        yield accepts(name, version=version, grouping=grouping, shard=_DEEPEST + "p", window=None)
    yield accepts("windowed", version=2, grouping=1, shard=_DEEPEST + "p", window="camp")


@family(must.NO_POINTS_IN_PATHS, PARSE_LEAF_PATH, hunts="A point that comes back out of a path.")
def point_in_path() -> Iterator[Draft]:
    path = leaf_path(1, 1, _DEEPEST, None).replace(".zarr", "p.zarr")
    area = right_or_refused(POINT_CHOICE, {"shard": _DEEPEST, "window": None})
    yield expects("marked-name", area, version=1, grouping=1, path=path)


@family(must.LEAF_PATH, PARSE_LEAF_PATH, hunts="A crash on a leaf in another shard's folder.")
def misfiled() -> Iterator[Draft]:
    yield survives("in-a-sibling", version=1, grouping=1, path="4/1/2/411.zarr")


_FEW_BAD = {name: BAD_LABELS[name] for name in ("underscore", "final-newline", "final-dot", "33-long")}
_MORE_BAD = {
    **{name: BAD_LABELS[name] for name in ("leading-space", "final-caret", "final-accented-letter")},
    "leading-underscore": "_2025",
    "final-underscore": "2025_",
    "suffix": "2025.zarr",
    "column": "2025.pyramid",
}
_BAD = {**_FEW_BAD, **_MORE_BAD, "empty": ""}


@family(must.LABEL_GRAMMAR, LEAF_PATH, hunts="A label put into a name unchecked.")
def bad_label_built() -> Iterator[Draft]:
    for version in (2, 3):
        for name, label in {**_BAD, "slash": "../2025"}.items():
            yield rejects(f"version{version}-{name}", version=version, grouping=1, shard="411", window=label)


@family(must.LABEL_GRAMMAR, PARSE_LEAF_PATH, hunts="A label taken from a name unchecked.")
def bad_label_parsed() -> Iterator[Draft]:
    for name, label in _BAD.items():
        yield rejects(name, version=2, grouping=1, path=f"4/1/1/411_{label}.zarr")
        yield expects(f"version3-{name}", Refusal(), version=3, grouping=1, path=f"4/1/1/{label}.zarr")


@family(must.LABEL_GRAMMAR, STATS_NAME, hunts="A label put into a sidecar's name unchecked.")
def bad_label_in_sidecar() -> Iterator[Draft]:
    for name, label in {**_BAD, "slash": "../2025"}.items():
        yield rejects(name, version=2, window=label)
        yield rejects(f"version3-{name}", version=3, window=label)


@family(must.SIDECAR_NAME, STATS_NAME, hunts="One name for every window, or the spelling of /3.")
def stats_first() -> Iterator[Draft]:
    yield accepts("version1", version=1, window=None)
    yield accepts("schedule-none", version=2, window=None)
    yield accepts("labelled-all", version=2, window="all")
    yield from (accepts(name, version=2, window=label) for name, label in LABELS.items())


@family(must.WINDOW_ONLY_SIDECAR_NAME, STATS_NAME, hunts="The spelling of /2 kept in /3.")
def window_first() -> Iterator[Draft]:
    yield accepts("schedule-none", version=3, window=None)
    yield from (accepts(name, version=3, window=label) for name, label in LABELS.items())


def _denied(
    requirement: Requirement, hunts: str, version: int, grouping: int, paths: dict[str, str]
) -> Family:
    def drafts() -> Iterator[Draft]:
        return (accepts(name, version=version, grouping=grouping, path=path) for name, path in paths.items())

    return Family(requirement, IS_LEAF_PATH, f"denied-by{grouping}", hunts, drafts)


_TOO_DEEP = "4" + "1" * (MAX_ORDER + 1)
_BAD_FOLDERS = {
    **{f"base{base}": f"{base}/1/{base}1.zarr" for base in ("0", "7", "-0", "-7", "+4", "--4", "-")},
    **{f"digit{digit}": f"4/{digit}/4{digit}.zarr" for digit in "059"},
    "base-with-newline": "4\n/1/41.zarr",
    "digit-with-newline": "4/1\n/41.zarr",
    "fullwidth-digit": "4/\N{FULLWIDTH DIGIT ONE}/4\N{FULLWIDTH DIGIT ONE}.zarr",
    "sign-alone": "-/4/1/-41.zarr",
    "base-joined-to-digit": "41/1/411.zarr",
    "two-digits": "4/11/411.zarr",
    "empty-folder": "4//1/41.zarr",
    "foreign-folder": "4/tmp/1/41.zarr",
    "at-the-root": "4.zarr",
    "order30": f"{'/'.join(_TOO_DEEP)}/{_TOO_DEEP}.zarr",
}
_TOO_DEEP_FOLDERS = {"order30": f"{'/'.join(_TOO_DEEP)}/all.zarr"}
_BAD_GROUPS = {"four-digits": "4/3314/224/43314224.zarr", "base-in-group": "433/142/241/433142241.zarr"}
_BAD_REMAINDERS = {
    "first": "4/33/142/241/433142241.zarr",
    "in-the-middle": "4/331/42/241/433142241.zarr",
    "ungrouped": "4/3/3/1/4331.zarr",
}
_MISFILED = {
    "sibling": "4/1/2/411.zarr",
    "parent": "4/1/411.zarr",
    "child": "4/1/1/1/411.zarr",
    "other-base": "3/1/1/411.zarr",
    "other-sign": "-4/1/1/411.zarr",
    "windowed": "4/1/2/411_2025.zarr",
    "windowed-in-parent": "4/1/411_2025.zarr",
    "windowed-in-child": "4/1/1/1/411_2025.zarr",
    "windowed-other-base": "3/1/1/411_2025.zarr",
    "windowed-other-sign": "-4/1/1/411_2025.zarr",
    "windowed-signed": "4/1/1/-411_2025.zarr",
}
_BAD_NAMES = {
    "no-suffix": "4/1/1/411",
    "capital-suffix": "4/1/1/411.ZARR",
    "newline-after-suffix": "4/1/1/411.zarr\n",
    "other-character-for-dot": "4/1/1/411xzarr",
    "doubled-suffix": "4/1/1/411.zarr.zarr",
    "hyphen": "4/1/1/411-2025.zarr",
    "plus": "4/1/1/+411.zarr",
    "leading-zero": "4/1/1/0411.zarr",
    "window-first": "4/1/1/2025_411.zarr",
    "window-only": "4/1/1/2025.zarr",
    "all": "4/1/1/all.zarr",
}
_BAD_WINDOW_ONLY = {
    "with-id": "4/1/1/411_2025.zarr",
    "no-suffix": "4/1/1/all",
    "underscore": "4/1/1/melt_2019.zarr",
}
_BAD_WINDOWS = {name: f"4/1/1/411_{label}.zarr" for name, label in _BAD.items()}
_MARKED = {"name": leaf_path(1, 1, _DEEPEST, None).replace(".zarr", "p.zarr")}

DENIED = [
    _denied(must.DIGIT_PATH, "A folder that is no base component or digit.", 2, 1, _BAD_FOLDERS),
    replace(
        _denied(must.DIGIT_PATH, "A depth that is checked only in the name.", 3, 1, _TOO_DEEP_FOLDERS),
        name="denied-without-id",
    ),
    _denied(must.DIGIT_PATH, "A folder with more digits than the grouping.", 2, 3, _BAD_GROUPS),
    _denied(must.GROUPING_REMAINDER, "A short folder before the last.", 2, 3, _BAD_REMAINDERS),
    _denied(must.LEAF_PATH, "A name that is never compared with its folders.", 2, 1, _MISFILED),
    _denied(must.WINDOWED_LEAF_NAME, "A name of another version, or of none.", 2, 1, _BAD_NAMES),
    _denied(must.WINDOW_ONLY_LEAF_NAME, "A name of /2 allowed in /3.", 3, 1, _BAD_WINDOW_ONLY),
    _denied(must.LABEL_GRAMMAR, "A label that is not checked.", 2, 1, _BAD_WINDOWS),
    _denied(must.NO_POINTS_IN_PATHS, "A mark that is stripped and forgiven.", 2, 1, _MARKED),
]


def _in_folders(name: str, grouping: int, *folders: str) -> Iterator[Draft]:
    node, shard = "/".join(folders), "".join(folders)
    yield accepts(f"version2-{name}", version=2, grouping=grouping, path=f"{node}/{shard}_2025.zarr")
    yield accepts(f"version3-{name}", version=3, grouping=grouping, path=f"{node}/2025.zarr")


def _of_widths(widths: tuple[int, ...]) -> Iterator[Draft]:
    return _in_folders("widths" + "".join(map(str, widths)), 2, "-5", *(_DIGITS[:width] for width in widths))


@family(must.GROUPING_REMAINDER, IS_LEAF_PATH, hunts="Folders counted, or only some of their widths checked.")
def each_width() -> Iterator[Draft]:
    for widths in product((1, 2), repeat=3):
        yield from _of_widths(widths)


@family(must.DIGIT_PATH, IS_LEAF_PATH, hunts="Only some of the folders checked, where no id repeats them.")
def each_folder() -> Iterator[Draft]:
    for place, digit in product(range(8), "05"):
        digits = _DIGITS[:place] + digit + _DIGITS[place + 1 : 8]
        yield from _in_folders(f"{digit}-at{place}", 3, "-5", digits[:3], digits[3:6], digits[6:])
    for widths in ((3, 2, 2), (2, 3, 2), (2, 2, 3)):
        yield from _of_widths(widths)
    for base in ("0", "7", "-7", "-", "04", "-41", "a"):
        yield from _in_folders(f"base{base}", 1, base)
    for name, folder in {"empty": "", "dot": ".", "signed": "-1", "leaf": "41.zarr"}.items():
        yield from _in_folders(f"last-is-{name}", 2, "4", "11", folder)
    yield from _in_folders("order30-by3", 3, "-5", *["123"] * 10)
    yield from _in_folders("order30-by4", 4, "5", *["1234"] * 7, "12")
    yield accepts("no-folder", version=3, grouping=1, path="all.zarr")


@family(must.LEAF_PATH, IS_LEAF_PATH, hunts="An id compared with its folders in part, or as a number.")
def each_digit() -> Iterator[Draft]:
    node = leaf_path(2, 4, _DEEPEST, None).rpartition("/")[0]
    names = {
        f"at{place}": _DEEPEST[:place] + str(int(_DEEPEST[place]) % 4 + 1) + _DEEPEST[place + 1 :]
        for place in (1, 2, 15, 20, 28, 29, 30)
    }
    for case, name in (names | {"unsigned": _DEEPEST[1:], "one-short": _DEEPEST[:-1]}).items():
        yield accepts(case, version=2, grouping=4, path=f"{node}/{name}_2025.zarr")
    for case, name in {"before": "141", "after": "411"}.items():
        yield accepts(case, version=2, grouping=1, path=f"4/1/{name}.zarr")


@family(must.LABEL_GRAMMAR, IS_LEAF_PATH, hunts="A label that is checked only after an id.")
def lone_labels() -> Iterator[Draft]:
    for name, label in {**_BAD, "overview-column": "all.pyramid"}.items():
        if "_" not in label:
            yield accepts(name, version=3, grouping=1, path=f"4/1/1/{label}.zarr")
