"""The reference writer behind the operation. It is imported late, since it brings pyarrow with it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from conformance.suite.stt.shapes import Form, tile_from
from reference.files import write_folder
from reference.requirement import Rejected
from reference.stt.constants import BlobOrder
from reference.stt.requirements import payload


def write(
    tiles: Sequence[Form], bucket_ms: int, temporal_lod: Sequence[Form], options: Form, output: str
) -> None:
    _write(tiles, options, output, bucket_ms=bucket_ms, temporal_lod=temporal_lod)


def write_summary(
    tiles: Sequence[Form], bucket_ms: int, summary_tier: Form, options: Form, output: str
) -> None:
    _write(tiles, options, output, bucket_ms=bucket_ms, summary_tier=summary_tier)


def write_adaptive(
    tiles: Sequence[Form], bucket_ms: int, boundaries: Sequence[int], options: Form, output: str
) -> None:
    _write(tiles, options, output, bucket_ms=bucket_ms, adaptive_boundaries=boundaries)


def _write(tiles: Sequence[Form], options: Form, output: str, **tiers: Any) -> None:
    from reference.stt.writer import WriteOptions, write_dataset
    from reference.stt.writer.options import FINEST_GRID_M

    if (options["coordinate_metres"] or FINEST_GRID_M) < FINEST_GRID_M:
        raise Rejected(payload.GRID, "the grid is too fine for 32 bits")
    chosen = WriteOptions(
        **tiers,
        pack_bytes=options["pack_target_bytes"] or WriteOptions.pack_bytes,
        page_entries=options["page_entries"],
        blob_order=BlobOrder(options["blob_order"] or WriteOptions.blob_order),
        compact_times=options["compact_times"],
        coordinate_precision_m=options["coordinate_metres"],
        quantize_attributes=options["quantize_attributes"],
        quantize_vertex_values=options["quantize_vertex_values"],
        vertex_time_precision_ms=options["vertex_time_precision_ms"],
    )
    write_folder(Path(output), write_dataset(map(tile_from, tiles), chosen))
