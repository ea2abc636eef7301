"""The choices that the format leaves to a writer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from reference.limits import MIB
from reference.stt.constants import ALIGNMENT, I32_MAX, MAGIC_VERSION, METRES_PER_DEGREE, BlobOrder
from reference.stt.exact.compression import DEFAULT_LEVEL

FINEST_GRID_M = 360 * METRES_PER_DEGREE / I32_MAX


@dataclass(frozen=True, kw_only=True)
class WriteOptions:
    name: str = ""
    bucket_ms: int = 3_600_000
    temporal_lod: Sequence[Mapping[str, Any]] = ()
    """The levels, as the metadata holds them. The caller supplies their tiles."""
    summary_tier: Mapping[str, Any] | None = None
    """As the metadata holds it. The caller supplies its tiles."""
    adaptive_boundaries: Sequence[int] | None = None
    """Any list, even an empty one, makes the build adaptive: a tile may start at any time and has no end."""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """Keys to add to the derived metadata, or to replace in it."""
    stac: bool = False
    """Also write `stac.json`."""

    compact_times: bool = True
    coordinate_precision_m: float | None = None
    attribute_precision: Mapping[str, float] = field(default_factory=dict)
    """The step of each property that is quantized to a stated precision."""
    quantize_attributes: bool = False
    """Quantize every other numeric property over its own range in each tile."""
    quantize_vertex_values: bool = False
    vertex_time_precision_ms: int = 1000
    """1 keeps vertex times exact."""
    dictionaries: Literal["none", "tail", "template"] = "none"
    """Text is plain Utf8, coded by tile, or coded by one list for the whole dataset."""
    inline_schemas: bool = False
    ipc_alignment: int = ALIGNMENT
    """Anything but 8 breaks the format; 64 imitates migrated packs."""

    compress_blobs: bool = True
    compress_directory: bool = True
    zstd_level: int | None = DEFAULT_LEVEL
    """None writes frames of raw blocks, whose bytes do not depend on libzstd."""
    blob_order: BlobOrder = BlobOrder.SPATIAL
    pack_bytes: int = 64 * MIB
    page_entries: int | None = None
    """Entries in a leaf; None writes a single directory."""
    covering: bool = True
    magic_version: int = MAGIC_VERSION
    """2 imitates migrated packs."""

    def __post_init__(self) -> None:
        for name in ("bucket_ms", "vertex_time_precision_ms", "pack_bytes", "page_entries", "ipc_alignment"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise ValueError(f"{name} must be at least 1, not {value}")
        if self.coordinate_precision_m is not None and not self.coordinate_precision_m >= FINEST_GRID_M:
            raise ValueError(f"coordinate_precision_m must be at least {FINEST_GRID_M:.4f} to fit 32 bits")
        for name, step in self.attribute_precision.items():
            if not step > 0:
                raise ValueError(f"the precision of {name!r} must be above 0, not {step}")
        if self.dictionaries not in ("none", "tail", "template"):
            raise ValueError(f"dictionaries must be 'none', 'tail' or 'template', not {self.dictionaries!r}")
