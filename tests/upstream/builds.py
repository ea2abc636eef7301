"""The runs of `stt-build` that the tests make, and the script that stores some of them.

With upstream's programs on PATH, `python -m tests.upstream.builds` rewrites `tests/upstream/data`.
Given a folder, it writes every build there instead.
"""

import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.upstream.sources import SOURCES, write_parquet

DATA = Path(__file__).parent / "data"
BUNDLED = "points-paged"
_DEFAULTS = {"--time-format": "unix-ms", "--min-zoom": "3", "--max-zoom": "4", "--workers": "1"}


@dataclass(frozen=True)
class Build:
    name: str
    source: str
    flags: str = ""
    stored: bool = False

    def option(self, flag: str) -> str | None:
        return next(iter(self.options(flag)), _DEFAULTS.get(flag))

    def options(self, flag: str) -> list[str]:
        words = self.flags.split()
        return [words[index + 1] for index, word in enumerate(words) if word == flag]

    def has(self, flag: str) -> bool:
        return flag in self.flags.split()

    def run(self, output: Path) -> Path:
        defaults = [word for pair in _DEFAULTS.items() if not self.has(pair[0]) for word in pair]
        with tempfile.TemporaryDirectory() as scratch:
            parquet = Path(scratch) / f"{self.source}.parquet"
            write_parquet(SOURCES[self.source](), parquet)
            run("stt-build", "-i", parquet, "-o", output, *defaults, *self.flags.split())
        return output


def run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{command[0]} exited with {done.returncode}: {done.stderr[-2000:]}")


def _stored(name: str, source: str, flags: str = "") -> Build:
    return Build(name, source, flags, stored=True)


_ENDS = "--end-time-field until"
_WHOLE = f"{_ENDS} --no-clip"
_DEEP = "--min-zoom 7 --max-zoom 9"
_PAGED = "--paged-directory-min-entries 1 --page-entries 3"
_SUMMARY = "--summary-min-zoom 2 --summary-max-zoom 4 --summary-columns speed:mean,tonnes:sum,crew:max"
_VECTORS = "--vector-group colour=red,green:u8 --vector-group load=speed,tonnes:f32"

BUILDS = [
    _stored("points", "points", "--stac --name harbour --description Events --attribution Nobody"),
    _stored("points-durations", "points", f"{_ENDS} --content-fingerprint --style-hints"),
    _stored("points-long-lived", "points", "--end-time-field much_later"),
    _stored("points-absolute-times", "points", f"{_ENDS} --no-compact-times --layer ships"),
    _stored("points-quantized", "points", "--quantize-coords 1 --quantize-attrs-auto --content-fingerprint"),
    _stored("points-precision", "points", "--quantize-attr speed=0.0001 --quantize-attr height=0.5"),
    _stored("points-single-pass", "points", "--single-pass --quantize-attrs-auto"),
    _stored("points-3d", "points", "--point-elevation-column depth"),
    _stored("points-3d-missing", "points", "--point-elevation-column height"),
    _stored("points-3d-quantized", "points", "--point-elevation-column depth --quantize-coords 0.5"),
    _stored("points-vectors", "points", _VECTORS),
    _stored("points-paged", "points", f"--min-zoom 6 --max-zoom 7 {_PAGED} --blob-ordering hilbert3"),
    _stored("points-lod", "points", f"{_ENDS} --temporal-lod 1d@4,30d@3 {_PAGED}"),
    _stored("points-adaptive", "points", "--adaptive-temporal 20"),
    _stored("points-h3", "points", f"--summary-tier h3 {_SUMMARY}"),
    _stored("points-quadbin", "points", f"--summary-tier quadbin {_SUMMARY} --summary-sub-buckets 3"),
    _stored("worldwide", "worldwide", "--min-zoom 0 --max-zoom 2 --temporal-bucket 365d"),
    _stored("trips", "trips", _WHOLE),
    _stored("trips-quantized", "trips", f"{_WHOLE} --quantize-vertex-values --quantize-coords 2"),
    _stored("commutes", "commutes", f"{_WHOLE} --temporal-bucket 30d"),
    _stored("voyages", "voyages", f"{_WHOLE} --temporal-bucket 30d"),
    _stored("drifts", "drifts", f"{_WHOLE} --temporal-bucket 30d --vertex-time-precision 1"),
    _stored("flights-clipped", "flights", f"{_ENDS} --min-zoom 5 --max-zoom 5"),
    _stored("roads", "roads", _WHOLE),
    _stored("roads-quantized", "roads", f"{_WHOLE} --quantize-vertex-values"),
    _stored("plots", "plots", "--no-clip"),
    _stored("plots-tessellated", "plots", "--no-clip --pre-tessellate --quantize-coords 1"),
    _stored("provinces-clipped", "provinces", "--min-zoom 6 --max-zoom 6"),
    _stored("archipelago", "archipelago", "--no-clip --min-zoom 3 --max-zoom 3"),
    _stored("outliers", "outliers", "--single-pass --quantize-attrs-auto"),
    _stored("points-packs", "points", "--pack-size 0"),
    _stored("mixed", "mixed", "--exclude-all"),
    _stored("seam", "seam"),
    *(
        Build(f"order-{order}", "points", f"{_DEEP} --temporal-bucket 10m --blob-ordering {order}")
        for order in ("spatial", "time-major", "hilbert3", "morton3", "auto", "measured")
    ),
    Build("points-every-zoom", "points", "--min-zoom 0 --max-zoom 22"),
    Build("points-published", "points", "--publish --single-directory"),
    Build("points-level-1", "points", "--zstd-level 1 --feature-id-scope global"),
    Build("points-streaming", "points", f"{_ENDS} --streaming {_DEEP}"),
    Build("points-included", "points", "--include name --include speed"),
    Build("points-excluded", "points", "--exclude vessel --exclude crew"),
    Build("points-heatmap", "points", "--heatmap-weight speed --heatmap-class vessel"),
    Build("points-adaptive-unsnapped", "points", "--adaptive-temporal 7 --adaptive-boundary-count 0"),
    Build("points-zoom-field", "points", "--min-zoom-field crew --min-zoom 0 --max-zoom 12"),
    Build("points-sparse-dropped", "points", f"{_DEEP} --min-features-per-tile 3"),
    _stored("points-capped", "points", "--maximum-tile-features 10"),
    Build("points-byte-capped", "points", "--maximum-tile-bytes 1500"),
    Build("points-auto", "points", "--auto"),
    _stored("points-additive", "points", "--additive-lod"),
    Build("points-summary-lod", "points", f"--summary-tier h3 {_SUMMARY} --temporal-lod 1d@4 {_PAGED}"),
    Build("points-summary-quantized", "points", f"--summary-tier quadbin {_SUMMARY} --quantize-attrs-auto"),
    Build("points-summary-named", "points", f"--summary-tier h3 {_SUMMARY} --summary-layer cells {_ENDS}"),
    Build("crowd", "crowd", "--pack-size 1 --min-zoom 7 --max-zoom 8 --content-fingerprint"),
    Build("trips-clipped", "trips", f"{_ENDS} --min-zoom 10 --max-zoom 14 --clip-buffer-px 32"),
    Build("trips-simplified", "trips", f"{_ENDS} --simplify"),
    Build("trips-centroid-bounds", "trips", f"{_WHOLE} --bounds-mode centroid"),
    Build("flights-whole", "flights", f"{_WHOLE} {_DEEP}"),
    Build("flights-lod", "flights", f"{_ENDS} --temporal-lod 1d@4 --content-fingerprint"),
    Build("flights-adaptive", "flights", f"{_ENDS} --adaptive-temporal 4"),
    Build("roads-clipped", "roads", f"{_ENDS} --min-zoom 12 --max-zoom 13"),
    Build("plots-complete-triangles", "plots", "--no-clip --no-partial-triangles"),
    Build("provinces-simplified", "provinces", "--simplify --min-zoom 4 --max-zoom 7 --quantize-coords 10"),
    Build("mixed-named", "mixed", f"{_DEEP} --content-fingerprint"),
]
STORED = [build for build in BUILDS if build.stored]


def main(arguments: list[str]) -> None:
    folder, builds = (Path(arguments[0]), BUILDS) if arguments else (DATA, STORED)
    if not arguments:
        shutil.rmtree(DATA, ignore_errors=True)
    for build in builds:
        build.run(folder / build.name)
    run("stt-bundle", "pack", folder / BUNDLED, "-o", folder / f"{BUNDLED}.sttb")


if __name__ == "__main__":
    main(sys.argv[1:])
