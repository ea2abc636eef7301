"""Mistakes and lawful choices in writing a morton-hive store (§6, §7)."""

from collections.abc import Callable
from functools import partial
from typing import Any

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Lawful, Mutant, Wrap
from conformance.suite.engine.profiles import HIVE_WRITER
from conformance.suite.hive.writer.operations import WRITE, WRITE_TWICE
from reference.mortie.requirements import coverage, dggs, hive, leaf_data

_RUNS, _WRITER = "reference.mortie.hive.runs", "reference.mortie.hive.writer"
_in_run = partial(Edit, _RUNS, "write_run(store, manifest, observations)")
_in_by_leaf = partial(Edit, _RUNS, "_by_leaf(manifest, observations)")
_in_draft = partial(Edit, _RUNS, "_draft(manifest, shard, window, members)")
_in_stamp = partial(Edit, _WRITER, "stamp_document(manifest, draft, cells)")
_in_envelope = partial(Edit, _WRITER, "envelope_document(manifest, draft, bitmap)")
_in_zarr = partial(Edit, _WRITER, "write_zarr(manifest, draft)")


def _keeping(condition: str) -> Edit:
    """Change which of the older objects outlive the writing of a leaf."""
    return _in_run("not key.startswith(f'{path}/')", condition)


def _with_layout(**changes: Any) -> Wrap:
    return Wrap(WRITE, lambda oracle, layout, *rest: oracle(layout | changes, *rest))


def _with_cells(change: Callable[[str], str]) -> Wrap:
    def write(oracle: Any, layout: Any, observations: Any, output: str) -> None:
        oracle(layout, [each | {"cell": change(each["cell"])} for each in observations], output)

    return Wrap(WRITE, write)


def _root_moc_of(leaves: str) -> Edit:
    return _in_run("root_moc_document(manifest, committed)", f"root_moc_document(manifest, {leaves})")


def _at_second(second: str) -> Edit:
    return _in_by_leaf("observation.time_ms // MS", second)


MANIFESTS = [
    Mutant(
        "hive-write-ignores-grouping",
        hive.WRITTEN_LAYOUT,
        "The store is written with a path_grouping of 1, whatever was asked for.",
        _with_layout(grouping=1),
    ),
    Mutant(
        "hive-write-3-as-2",
        hive.WRITTEN_LAYOUT,
        "A morton-hive/2 store is written in place of a morton-hive/3 one.",
        Wrap(
            WRITE,
            lambda oracle, layout, *rest: oracle(layout | {"version": min(layout["version"], 2)}, *rest),
        ),
    ),
    Mutant(
        "hive-write-declares-all",
        hive.RESERVED_ALL,
        "A new morton-hive/2 store may declare a window labelled all.",
        _in_run("ALL in manifest.windows", "False"),
    ),
    Mutant(
        "hive-write-checks-the-first-label",
        hive.RESERVED_ALL,
        "Only the first window is checked for the label all.",
        _in_run("ALL in manifest.windows", "ALL in list(manifest.windows)[:1]"),
    ),
    Mutant(
        "hive-write-default-latitude",
        dggs.LATITUDE_WRITTEN,
        "The store records the default latitude convention, whichever its cells have.",
        _with_layout(latitude="authalic-wgs84"),
    ),
    Mutant(
        "hive-write-no-latitude",
        dggs.LATITUDE_WRITTEN,
        "The leaves do not record their latitude convention.",
        Edit(
            _WRITER,
            "_cell_group",
            "dggs_attributes(...)",
            "OLD | {'dggs': {'name': 'morton', 'coordinate': 'morton'}}",
        ),
    ),
]

LEAVES = [
    Mutant(
        "hive-write-drops-the-sign",
        hive.WRITTEN_DATA,
        "A southern cell loses its sign, and is written in the north.",
        _with_cells(lambda cell: cell.removeprefix("-")),
    ),
    Mutant(
        "hive-write-counts-once",
        hive.WRITTEN_DATA,
        "Of several observations in one cell, only one is counted.",
        _in_draft("counts[rank]", "min(OLD, 1)"),
    ),
    Mutant(
        "hive-write-count-in-a-byte",
        hive.WRITTEN_DATA,
        "A cell's count is held in a byte, and stops at 255.",
        _in_draft("counts[rank]", "min(OLD, 255)"),
    ),
    Mutant(
        "hive-write-shard-needs-sorting",
        hive.WRITTEN_DATA,
        "Observations are taken to come shard by shard, so a shard that comes back starts afresh.",
        _in_by_leaf(
            "leaves[place].append(observation)",
            "leaves[place] = [*(leaves.pop(place) if place in list(leaves)[-1:] else ()), observation]",
        ),
    ),
    Mutant(
        "hive-write-forgets-the-stamp",
        hive.WRITTEN_DATA,
        "A leaf of one cell is never stamped.",
        _in_draft("latitude=...", "latitude=..., stamped=cells > 1", where="cells = 4 ** ..."),
    ),
    Mutant(
        "hive-write-words-reversed",
        leaf_data.WORDS_IN_PLACE,
        "The morton array is written in descending order.",
        Edit(_WRITER, "_cell_group", "words_of(...)", "OLD[::-1]"),
    ),
]

WINDOWS = [
    Mutant(
        "hive-write-time-rounded",
        hive.MEMBERSHIP,
        "A time is rounded to the nearest second, which can lie in the next window.",
        _at_second("(observation.time_ms + 500) // MS"),
    ),
    Mutant(
        "hive-write-time-cut-towards-zero",
        hive.MEMBERSHIP,
        "A time before 1970 is cut towards zero, which can put it in the next window.",
        _at_second("int(observation.time_ms / MS)"),
    ),
    Mutant(
        "hive-write-closed-window",
        hive.MEMBERSHIP,
        "An explicit window also takes the observations at its end.",
        Edit(_RUNS, "_windows_at", "start <= second < end", "start <= second <= end"),
    ),
    Mutant(
        "hive-write-windows-in-gps-time",
        hive.TIME_RANGE,
        "Windows are cut in GPS time, which is 18 seconds ahead of UTC.",
        _at_second("OLD + 18"),
    ),
    Mutant(
        "hive-write-time-range-unsorted",
        hive.TIME_RANGE_SPANS,
        "A stamp's time_range goes by the first and the last observation to arrive.",
        _in_draft("(min(seconds), max(seconds))", "sorted((seconds[0], seconds[-1]))"),
    ),
]

COVERAGE = [
    Mutant(
        "hive-write-full-by-observations",
        coverage.FULL,
        "A leaf is called full when it has as many observations as cells.",
        _in_draft("len(counts) == cells", "len(members) >= cells"),
        _in_envelope("bitmap.count() != bitmap.size", "False"),
    ),
    Mutant(
        "hive-write-bitmap-in-pairs",
        coverage.OCCUPANCY,
        "The bitmap and the stamp also take in the empty cell after an occupied one.",
        _in_draft(
            "sorted(counts)",
            "sorted({*counts, *(each | 1 for each in counts if cells > 1)})",
            where="cells = 4 ** ...",
        ),
    ),
    Mutant(
        "hive-write-box-of-three",
        coverage.BOX_COVERS,
        "The fourth member of a box is dropped.",
        _in_envelope("box_of_bitmap(...)", "[*OLD[:3], None]"),
    ),
    Mutant(
        "hive-write-box-is-the-shard",
        coverage.BOX_CANONICAL,
        "The box is always the whole shard.",
        _in_envelope("box_of_bitmap(...)", "[draft.shard, None, None, None]"),
    ),
    Mutant(
        "hive-write-counts-observations",
        coverage.CELL_COUNT,
        "cells_with_data is the number of observations.",
        _in_zarr("bitmap.count()", "sum(draft.fields['count'].values) if draft.fields else OLD"),
    ),
    Mutant(
        "hive-write-lists-shards-without-leaves",
        hive.WRITTEN_DATA,
        "The root MOC also lists a shard whose observations are in no window.",
        _root_moc_of(
            "committed + [Draft(split_id(each.cell)[0] + split_id(each.cell)[1][:manifest.shard_order], ())"
            " for each in observations]"
        ),
    ),
    Mutant(
        "hive-write-root-moc-of-32",
        coverage.ROOT_LISTS_ALL,
        "The root MOC lists only the first 32 shards.",
        _root_moc_of("committed[:32]"),
    ),
]

SECOND_RUNS = [
    Mutant(
        "hive-write-root-moc-of-one-run",
        coverage.ROOT_LISTS_ALL,
        "The root MOC lists only the shards of the latest run.",
        _root_moc_of(
            "[each for each in committed if (each.shard, each.window) in _by_leaf(manifest, observations)]"
        ),
    ),
    Mutant(
        "hive-write-starts-afresh",
        hive.APPEND_KEEPS,
        "A second run empties the store first.",
        Wrap(WRITE_TWICE, lambda oracle, layout, _, later, output: oracle(layout, [], later, output)),
    ),
    Mutant(
        "hive-write-clears-the-node",
        hive.APPEND_KEEPS,
        "Writing a leaf removes the shard's other windows.",
        _keeping("not key.startswith(path.rpartition('/')[0] + '/')"),
    ),
    Mutant(
        "hive-write-clears-by-prefix",
        hive.APPEND_KEEPS,
        "Writing a leaf removes those whose label starts with its own.",
        _keeping("not key.startswith(path.removesuffix('.zarr'))"),
    ),
    Mutant(
        "hive-write-merges-a-rerun",
        hive.RERUN_REPLACES,
        "A second run adds to a leaf's counts, and does not replace it.",
        Wrap(
            WRITE_TWICE,
            lambda oracle, layout, first, later, output: oracle(layout, first + later, [], output),
        ),
    ),
    Mutant(
        "hive-write-skips-a-stamped-leaf",
        hive.RERUN_REPLACES,
        "A leaf that is already stamped is not written again.",
        _in_run("path = path_of(...)", "OLD\nif f'{path}/zarr.json' in store: continue"),
    ),
    Mutant(
        "hive-write-skips-the-same-cells",
        hive.RERUN_REPLACES,
        "A leaf is not written again if its bitmap would stay the same.",
        _in_run(
            "path = path_of(manifest, draft)",
            "OLD\nbitmap = write_zarr(manifest, draft).get(COVERAGE_NAME)\n"
            "if bitmap and bitmap == store.get(f'{path}/{COVERAGE_NAME}'): continue",
        ),
    ),
    Mutant(
        "hive-write-leaves-the-old-bitmap",
        coverage.FULL_HAS_NO_BITMAP,
        "A leaf is overwritten without being cleared, so a full one keeps its old bitmap.",
        _keeping("True"),
    ),
]

LAWFUL = [
    Lawful(
        "hive-write-least",
        [HIVE_WRITER],
        "There is no root MOC, time_range or morton array, and a full leaf has a bitmap of ones.",
        _in_run("objects[COVERAGE_NAME] = ...", "pass"),
        _in_stamp("draft.window is not None", "False"),
        _in_draft("len(counts) == cells", "False"),
        Edit(_WRITER, "_cell_group", "digests = {}", "OLD\ndel fields[MORTON]", where="fields.items()"),
    ),
    Lawful(
        "hive-write-versioned",
        [HIVE_WRITER],
        "Leaves are versioned and keep their old runs, counts are uint64, a time_range is the whole window, "
        "and morton-hive/2 without windows is written as /1.",
        _in_draft("times=(min(...), max(...))", "version=f'run-{abs(hash(tuple(members)))}'"),
        _in_draft("'int32'", "'uint64'"),
        _keeping("True"),
        _in_run(
            "document = manifest_document(manifest)",
            "if manifest.version == 2 and not manifest.windowed:\n"
            "    manifest = replace(manifest, version=1)\nOLD",
            imports="from dataclasses import replace",
        ),
    ),
]
