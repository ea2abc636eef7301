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

# A program may read more layouts than it writes, so writing has capabilities of its own.
WRITES = {
    1: Capability("hive-write-1", "Writes morton-hive/1."),
    2: Capability("hive-write-2", "Writes morton-hive/2, with each schedule but quarterly."),
    3: Capability("hive-write-3", "Writes morton-hive/3, with each schedule but quarterly."),
}
WRITES_VERSIONS = list(WRITES.values())
WRITES_GROUPING = Capability("hive-write-grouping", "Writes stores whose path_grouping is not 1.")
WRITES_SPHERICAL = Capability(
    "hive-write-spherical", "Writes stores of the latitude convention geodetic-spherical.", optional=True
)


def for_layout(version: int, grouping: int = 1) -> list[Capability]:
    return {2: [WINDOWS], 3: [WINDOW_ONLY]}.get(version, []) + [GROUPING] * (grouping != 1)
