"""zagg 0.61, the writer of morton-hive stores. Only its reading of input files is replaced."""

from __future__ import annotations

from collections import defaultdict
from datetime import datetime, timedelta
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
import zagg
from zagg import config as configs
from zagg import grids, hive, processing, windows
from zagg.dispatch import BENIGN_ERRORS
from zagg.grids.morton import morton_word

NAME = "zagg"
VERSION = zagg.__version__
CAPABILITIES = ["hive-write-1", "hive-write-2"]
REJECTS = (ValueError,)

_CLOCK = {"epoch": "1970-01-01T00:00:00Z", "scale": "utc", "units": "seconds"}
_DUMMY_KEYS = {"accessKeyId": "dummy", "secretAccessKey": "dummy", "sessionToken": "dummy"}
_POINT_ORDER = 29
_DEEPEST_PYRAMID = 7
"""Past this depth, zagg's default overviews do not fit coarse shards, and it asks for others or none."""
_GRANULE = "observations.h5"

# No granule is ever opened, so zagg makes no request.
processing.h5coro = SimpleNamespace(H5Coro=lambda *arguments, **options: SimpleNamespace())


def _utc(milliseconds: int) -> datetime:
    moment: datetime = windows.parse_utc(_CLOCK["epoch"])
    return moment + timedelta(milliseconds=milliseconds)


def _config(layout: dict[str, Any]) -> Any:
    windowing = {"schedule": layout["schedule"], "time_field": "time", **_CLOCK}
    if layout["windows"]:
        windowing["windows"] = [
            {"label": each["label"], **{end: _utc(1000 * each[end]).isoformat() for end in ("start", "end")}}
            for each in layout["windows"]
        ]
    grid = {"type": "healpix", "parent_order": layout["shard_order"], "child_order": layout["cell_order"]}
    # The Icechunk copy of the store needs a repository that only zagg's runner makes.
    output = {"store_layout": "hive", "icechunk": False, "grid": grid, "windowing": windowing}
    if layout["cell_order"] - layout["shard_order"] > _DEEPEST_PYRAMID:
        output["pyramid"] = False
    config = configs.load_config_from_dict(
        {
            "data_source": {
                "reader": "h5coro",
                "index": {"backend": "hierarchical"},
                "groups": ["all"],
                "coordinates": {"latitude": "/latitude", "longitude": "/longitude"},
                "variables": {"time": "/time"},
            },
            "aggregation": {
                "coordinates": {"morton": {"dtype": "uint64", "fill_value": 0}},
                "variables": {
                    "count": {"function": "len", "source": "time", "dtype": "int32", "fill_value": 0}
                },
            },
            "output": output,
        }
    )
    configs.validate_config(config)
    return config


def _windows_met(windowing: dict[str, Any], times_ms: list[int]) -> list[dict[str, Any]]:
    """What zagg's runner gives a worker, which then sorts the rows into these windows itself."""
    schedule = windowing["schedule"], windowing["windows"]
    moments = map(_utc, set(times_ms))
    labels = {label for each in moments for label in windows.windows_intersecting(each, each, *schedule)}
    found = []
    for label in sorted(labels):
        start, end = (
            windows.utc_to_offset(edge, **_CLOCK) for edge in windows.window_range(label, *schedule)
        )
        found.append({"label": label, "start": start, "end": end})
    return found


def _run(layout: dict[str, Any], observations: list[dict[str, Any]], output: str, run_id: str | None) -> None:
    """The steps of zagg's local runner, up to its sweeps."""
    config = _config(layout)
    grid, windowing = grids.from_config(config), configs.get_windowing(config)
    hive.ensure_manifest(output, hive.build_manifest(grid, windowing=windowing), config=config)
    by_shard = defaultdict(list)
    for each in observations:
        # zagg's reader gives each row the word of a point.
        word = morton_word(each["cell"] + "1" * (_POINT_ORDER - layout["cell_order"]) + "p")
        by_shard[grid.shard_of(np.array([word], np.uint64))].append((np.uint64(word), each["time_ms"]))
    written = {}
    for shard, rows in by_shard.items():
        times_ms = [time for _, time in rows]
        table = pd.DataFrame({"leaf_id": [word for word, _ in rows], "time": [ms / 1000 for ms in times_ms]})
        processing._read_group = lambda *arguments, table=table, **options: table
        met = _windows_met(windowing, times_ms) if windowing else None
        if met == []:
            continue
        outcome = hive.process_and_write_hive(
            shard,
            [_GRANULE],
            grid,
            _DUMMY_KEYS,
            output,
            config,
            store_kwargs={},
            handoff="pandas",
            windows=met,
            run_id=run_id,
        )
        if not outcome["error"]:
            written[shard] = outcome.get("time_range")
        elif outcome["error"] not in BENIGN_ERRORS:
            raise RuntimeError(outcome["error"])
    if written:
        span = windows.union_time_range(*written.values())
        hive.write_root_coverage(
            output, hive.build_root_coverage(list(written), grid.parent_order, time_range=span)
        )


def hive_write(layout: dict[str, Any], observations: list[dict[str, Any]], output: str) -> None:
    _run(layout, observations, output, "first")


def hive_write_twice(layout: dict[str, Any], observations: Any, later: Any, output: str) -> None:
    _run(layout, observations, output, "first")
    _run(layout, later, output, "second")


def hive_write_twice__in_place(layout: dict[str, Any], observations: Any, later: Any, output: str) -> None:
    """Without a run id, as with `leaf_versions: false`, a leaf is overwritten and has no run-* folders."""
    _run(layout, observations, output, None)
    _run(layout, later, output, None)
