"""The parts of the layout that an implementation may lack."""

from conformance.suite.engine.operation import Capability

WINDOWS = Capability("hive-2", "Knows morton-hive/2, whose leaves may have a time window.")
WINDOW_ONLY = Capability("hive-3", "Knows morton-hive/3, whose leaves are named by their window alone.")
GROUPING = Capability("hive-grouping", "Knows values of path_grouping other than 1.")
QUARTERS = Capability(
    "hive-quarterly", "Knows the quarterly schedule, which the text reserves.", optional=True
)
VERSIONED = Capability(
    "hive-versioned-leaves",
    "Follows a stamp's `current` to the run-* folder that holds the leaf's data, as zagg 0.61 writes it.",
    optional=True,
)
ANY_ZARR = Capability(
    "hive-any-zarr",
    "Reads zarr's core codecs and chunk keys in any combination, so generated stores may use them all.",
    optional=True,
)


def for_layout(version: int, grouping: int = 1) -> list[Capability]:
    return {2: [WINDOWS], 3: [WINDOW_ONLY]}.get(version, []) + [GROUPING] * (grouping != 1)
