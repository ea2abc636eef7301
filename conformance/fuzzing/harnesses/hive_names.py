"""Paths, leaf names, window labels and product names. An input is one name, read in every kind of store."""

from collections.abc import Iterator

from conformance.fuzzing.harness import Harness, Refused, outcome, require_equal
from conformance.fuzzing.mutation import bytes_of, text_of
from conformance.fuzzing.seeds import arguments_of
from reference.mortie.hive import names, nodes, paths, windows
from reference.mortie.hive.manifest import Manifest
from reference.storage import Child, require_inside

_SEASONS = {"melt-1": windows.Window(0, 1000)}
_STORES = [
    Manifest(1, 4, 6),
    Manifest(1, 4, 6, 3),
    Manifest(3, 4, 6),
    *(Manifest(v, 4, 6, 1, schedule) for v in (2, 3) for schedule in windows.CALENDAR_SCHEDULES),
    *(Manifest(version, 4, 6, 2, windows.EXPLICIT, _SEASONS) for version in (2, 3)),
]


def check(data: bytes) -> None:
    text = text_of(data)
    for manifest in _STORES:
        leaf = outcome(names.parse_leaf_path, manifest, text)
        if not isinstance(leaf, Refused):
            require_equal(names.leaf_path(manifest, *leaf), text, "a leaf has one path")
        nodes.classify(manifest, Child(text, is_folder=False))
    nodes.classify(_STORES[0], Child(text, is_folder=True))
    for grouping in (1, 2, 3):
        if not isinstance(path := outcome(paths.node_path, text, grouping), Refused):
            require_equal(paths.node_id(path, grouping), text, "a folder gives its shard back")
    for schedule in windows.CALENDAR_SCHEDULES:
        if not isinstance(window := outcome(windows.calendar_window, schedule, text), Refused):
            labels = {windows.label_at(schedule, time) for time in (window.start, window.end - 1)}
            require_equal(labels, {text}, "a window's first and last second have its label")
    if (time := windows.parse_time(text)) is not None:
        windows.render_time(time)
    if not isinstance(outcome(names.check_product_name, text), Refused):
        require_inside(text)


def seeds() -> Iterator[bytes]:
    yield from map(bytes_of, arguments_of("mortie/hive_parse_leaf_path", "path"))
    yield from map(bytes_of, arguments_of("mortie/hive_window_bounds", "label"))
    yield from map(bytes_of, arguments_of("mortie/hive_is_product_name", "name"))
    yield from (
        b"stats_2024.json",
        b"melt-1.stats.json",
        b"all.pyramid.stats.json",
        b"2024-02-29T23:59:59+01:00",
    )


HARNESS = Harness(
    check=check,
    seeds=seeds,
    mutate=lambda data, mutator: mutator.line(data),
    covers=tuple(f"reference.mortie.hive.{name}" for name in ("names", "paths", "nodes", "windows")),
    max_length=256,
)
