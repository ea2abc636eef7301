"""A few small tiles at the start of a large pack, over HTTP."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from conformance.forge.sparse import Hole, Sparse
from conformance.forge.stt.sealing import Layout, manifest_bytes
from conformance.suite.engine.case import Dataset
from conformance.suite.engine.family import Draft
from conformance.suite.engine.large import Plan, large_family
from conformance.suite.stt.reader.searches import HOME_CELL, Search
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.scenes import at, dots, piece
from conformance.suite.stt.wire import HTTP_READ, READ_AHEAD_BYTES
from reference.stt.constants import MANIFEST_KEY
from reference.stt.requirements.objects import TILES_BY_RANGE

_SPREAD = Specimen(
    "spread", [piece(dots(1, hour, first_id=hour)) for hour in range(9)], layout=Layout(gap=300_000)
)


@cache
def _large_pack() -> Dataset:
    from blake3 import blake3

    files: dict[str, bytes | Sparse] = {**_SPREAD.files}
    manifest = json.loads(_SPREAD.files[MANIFEST_KEY])
    pack, hasher = Sparse.of(files.pop(manifest["packs"][0]["key"]), Hole(2 * READ_AHEAD_BYTES)), blake3()
    for chunk in pack.chunks():
        hasher.update(chunk)
    key = f"packs/{hasher.hexdigest(16)}.sttp"
    manifest["packs"][0] = {"key": key, "length": pack.length}
    return Dataset("stt-http/large-pack", files | {key: pack, MANIFEST_KEY: manifest_bytes(manifest)})


def _first(count: int) -> Draft:
    draft = Search("", HOME_CELL, window=(at(0), at(count - 1))).draft(HTTP_READ, _SPREAD)
    return replace(draft, arguments={**draft.arguments, "dataset": _large_pack()})


@large_family(TILES_BY_RANGE, HTTP_READ, hunts="A reader that downloads a whole pack for a few tiles.")
def large_pack() -> Iterator[Plan]:
    yield Plan("first-tile", partial(_first, 1), size=100_000)
    yield Plan("nine-tiles-apart", partial(_first, 9), size=100_000)
