"""Whole STT datasets. Passing these says little about the twin, since most of the work is the oracle's.

Four operations have no array form and are the oracle itself. `stt_read` gets each tile's bytes from the
oracle's reader, and only the decoding of them is `reference.stt.fast`'s.
"""

from typing import Any

from conformance.suite.stt.reader import oracle
from conformance.suite.stt.shapes import tile_form
from reference.storage import LocalStore

stt_open = oracle.open_dataset
stt_list = oracle.list_tiles
stt_query = oracle.query
stt_refusal_message = oracle.refusal_message


def stt_read(dataset: str, triangulate: bool) -> Any:
    # These bring pyarrow, which the other operations need not wait for.
    from reference.stt.fast.features import decode_payloads
    from reference.stt.reader import Dataset, tile_of

    opened = Dataset(LocalStore(dataset))
    entries = opened.entries()
    layers = decode_payloads(list(opened.payloads(entries)), opened.manifest.templates)
    return [tile_form(tile) for tile in map(tile_of, entries, layers)]
