"""STT keys, directories and tiles. The manifest and the container have no array form, and are `exact`'s."""

from typing import Any

from conformance.suite.stt.reader import oracle
from conformance.suite.stt.shapes import tile_form
from reference.storage import LocalStore
from reference.stt.fast import decoding, encoding, hilbert, root
from reference.stt.fast.entries import Entries

from .._entries import batched, integers

_PAGE_FIELDS = root.PAGE.names or ()

stt_hilbert = batched(lambda *columns: hilbert.hilbert(*map(integers, columns)))
stt_open = oracle.open_dataset
stt_list = oracle.list_tiles
stt_query = oracle.query
stt_refusal_message = oracle.refusal_message


def stt_decode_directory(data: bytes) -> Any:
    return decoding.decode_directory(data).records()


def stt_encode_directory(entries: list[dict[str, Any]]) -> bytes:
    return encoding.encode_directory(Entries.from_records(entries).sorted())


def stt_decode_root(data: bytes) -> Any:
    page_entries, pages = root.decode_root(data)
    return page_entries, pages.tolist()


def stt_encode_root(page_entries: int, pages: list[dict[str, int]]) -> bytes:
    return root.encode_root(page_entries, [tuple(page[name] for name in _PAGE_FIELDS) for page in pages])


def stt_read(dataset: str, triangulate: bool) -> Any:
    # These bring pyarrow, which the other operations need not wait for.
    from reference.stt.fast.features import decode_payloads
    from reference.stt.reader import Dataset, tile_of

    opened = Dataset(LocalStore(dataset))
    entries = opened.entries()
    layers = decode_payloads(list(opened.payloads(entries)), opened.manifest.templates)
    return [tile_form(tile) for tile in map(tile_of, entries, layers)]
