"""From the stored bytes of a directory object to its root and codec buffers (sections 4.1, 6 and 11)."""

from reference import units
from reference.requirement import Rejected
from reference.stt import limits
from reference.stt.constants import MAGIC_BYTES
from reference.stt.exact.compression import inflate
from reference.stt.exact.manifest import Paging, Pointer
from reference.stt.exact.objects import content_hash
from reference.stt.exact.root import DESCRIPTOR, HEADER, Page, Root, decode_root, require_known_kind
from reference.stt.exact.varint import Cursor
from reference.stt.faults import Report, ignore
from reference.stt.requirements import directory as rules

_LONGEST_HEADER = 21
_BYTES_PER_ENTRY = 256
_SPARE_BYTES = 64 * 1024  # for a trailing section that we do not know
_TRUSTED_ENTRIES = (
    65_536  # a page's own count is believed this far, so that a wrong total is told from a bomb
)


def require_length(pointer: Pointer, actual: int) -> None:
    if actual != pointer.length:
        raise Rejected(
            rules.LENGTH,
            "the directory is not as long as the manifest says",
            pointer.length,
            actual,
            unit=units.BYTES,
        )


def root_span(pointer: Pointer, paging: Paging) -> tuple[int, int]:
    """Return the start and length of the root in the object."""
    return _inside(pointer, "the root", MAGIC_BYTES, paging.root_length)


def leaf_span(pointer: Pointer, paging: Paging, page: Page) -> tuple[int, int]:
    return _inside(pointer, "a leaf", MAGIC_BYTES + paging.root_length + page.rel_offset, page.length)


def open_root(stored: bytes, pointer: Pointer, paging: Paging, report: Report = ignore) -> Root:
    _require_hash(stored, paging.root_hash, "the root")
    if pointer.compressed:
        header = inflate(stored, HEADER.size)
        require_known_kind(header)
        pages = min(HEADER.unpack(header)[3], max(paging.page_count, _TRUSTED_ENTRIES))
        stored = _inflate(
            stored, HEADER.size + DESCRIPTOR.size * max(pages, paging.page_count) + _SPARE_BYTES
        )
    root = decode_root(stored, report)
    if len(root.pages) != paging.page_count:
        message = "the root's page count is not the manifest's pageCount"
        raise Rejected(
            rules.ROOT_MATCHES_MANIFEST, message, paging.page_count, len(root.pages), unit=units.PAGES
        )
    if root.page_entries != paging.page_entries:
        message = "the root's page size is not the manifest's pageEntries"
        report(
            Rejected(
                rules.ROOT_MATCHES_MANIFEST,
                message,
                paging.page_entries,
                root.page_entries,
                unit=units.ENTRIES,
            )
        )
    return root


def open_leaf(stored: bytes, pointer: Pointer, paging: Paging, index: int, page: Page) -> bytes:
    """Return the codec bytes of leaf `index`."""
    _require_hash(stored, paging.page_hashes[index] if paging.page_hashes else None, f"leaf {index}")
    return open_codec(stored, pointer, page.entry_count)


def open_codec(stored: bytes, pointer: Pointer, declared_entries: int) -> bytes:
    """Return the codec bytes of a leaf, or of a single directory after its magic."""
    if not pointer.compressed:
        return stored
    cursor = Cursor(inflate(stored, _LONGEST_HEADER), rules.TRUNCATED)
    cursor.take(1, "the version byte")
    entries = min(cursor.unsigned("the entry count"), max(declared_entries, _TRUSTED_ENTRIES))
    return _inflate(stored, _BYTES_PER_ENTRY * entries + _SPARE_BYTES)


def require_leaf_count(page: Page, actual: int) -> None:
    if actual != page.entry_count:
        message = "a leaf does not hold as many entries as its descriptor says"
        raise Rejected(rules.LEAF_COUNT, message, page.entry_count, actual, unit=units.ENTRIES)


def _inside(pointer: Pointer, what: str, start: int, length: int) -> tuple[int, int]:
    if start + length > pointer.length:
        message = f"{what} reaches past the end of the directory"
        raise Rejected(
            rules.LEAF_RANGE, message, f"at most {pointer.length}", start + length, unit=units.BYTES
        )
    limits.DIRECTORY_BYTES.check(length)
    return start, length


def _require_hash(stored: bytes, expected: str | None, what: str) -> None:
    if expected is not None and content_hash(stored) != expected:
        raise Rejected(
            rules.PAGE_HASH,
            f"{what} does not have its stated hash",
            expected,
            content_hash(stored),
            unit=units.BLAKE3,
        )


def _inflate(stored: bytes, most: int) -> bytes:
    data = inflate(stored, min(most, limits.DIRECTORY_BYTES.value) + 1)
    if len(data) > most:
        raise Rejected(
            rules.BOUNDED, "the page inflates past what its counts could need", most, "more", unit=units.BYTES
        )
    limits.DIRECTORY_BYTES.check(len(data))
    return data
