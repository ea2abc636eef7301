"""One small tile at the start of a large pack, over HTTP."""

import json
from collections.abc import Iterator

from conformance.forge.sparse import Hole, Sparse
from conformance.forge.stt.sealing import manifest_bytes
from conformance.suite.engine.case import Dataset
from conformance.suite.engine.family import Draft, accepts
from conformance.suite.engine.large import Plan, large_family
from conformance.suite.stt.specimens.containers import PLAIN
from conformance.suite.stt.wire import HTTP_READ, READ_AHEAD_BYTES
from reference.stt.constants import MANIFEST_KEY
from reference.stt.exact.grid import tile_box
from reference.stt.requirements.objects import TILES_BY_RANGE


def _first_tile() -> Draft:
    from blake3 import blake3

    files: dict[str, bytes | Sparse] = {**PLAIN.files}
    manifest = json.loads(PLAIN.files[MANIFEST_KEY])
    pack, hasher = Sparse.of(files.pop(manifest["packs"][0]["key"]), Hole(2 * READ_AHEAD_BYTES)), blake3()
    for chunk in pack.chunks():
        hasher.update(chunk)
    key = f"packs/{hasher.hexdigest(16)}.sttp"
    manifest["packs"][0] = {"key": key, "length": pack.length}
    dataset = Dataset("stt-http/large-pack", files | {key: pack, MANIFEST_KEY: manifest_bytes(manifest)})
    tile = PLAIN.pieces[0].tile
    box = tile_box(tile.zoom + 2, 4 * tile.x + 1, 4 * tile.y + 1)._asdict()
    start = tile.layers[0].features[0].start_time
    return accepts("", dataset=dataset, zoom=tile.zoom, box=box, start=start, end=start)


@large_family(TILES_BY_RANGE, HTTP_READ, hunts="A reader that downloads a whole pack for one tile.")
def large_pack() -> Iterator[Plan]:
    yield Plan("first-tile", _first_tile, size=100_000)
