"""Hilbert keys, the directory codec and the root page."""

from typing import Any

from reference.stt.fast import decoding, encoding, hilbert, root
from reference.stt.fast.entries import Entries

from .._entries import batched, integers

_PAGE_FIELDS = root.PAGE.names or ()

stt_hilbert = batched(lambda *columns: hilbert.hilbert(*map(integers, columns)))


def stt_decode_directory(data: bytes) -> Any:
    return decoding.decode_directory(data).records()


def stt_encode_directory(entries: list[dict[str, Any]]) -> bytes:
    return encoding.encode_directory(Entries.from_records(entries).sorted())


def stt_decode_root(data: bytes) -> Any:
    page_entries, pages = root.decode_root(data)
    return page_entries, pages.tolist()


def stt_encode_root(page_entries: int, pages: list[dict[str, int]]) -> bytes:
    return root.encode_root(page_entries, [tuple(page[name] for name in _PAGE_FIELDS) for page in pages])
