"""Random directories and root pages, aimed at the edges of their fields."""

from dataclasses import asdict, replace
from random import Random

from conformance.suite.engine.operation import Arguments
from reference.stt.constants import I64_MAX, U32_MAX
from reference.stt.exact.directory import BlobRef, Entry, directory_order, encode_directory
from reference.stt.exact.hilbert import hilbert
from reference.stt.exact.root import E7, Page, Root, encode_root

DEEPEST_ZOOM = 22
"""Where the tile matrix set ends. The codec could hold more, but no implementation has to."""


def tile(random: Random) -> Arguments:
    zoom = random.randint(0, DEEPEST_ZOOM)
    return {"zoom": zoom, "x": _edgy(random, zoom), "y": _edgy(random, zoom)}


def entries(random: Random) -> list[Entry]:
    """In directory order, with distinct addresses."""
    covered = random.random() < 0.6
    keys: dict[tuple[int, ...], Entry] = {}
    place, start = tile(random), _time(random)
    for _ in range(random.randint(0, 12)):
        place = tile(random) if random.random() < 0.5 else place
        start = _time(random) if random.random() < 0.6 else start
        end = min(start + _edgy(random, 40), I64_MAX)
        entry = Entry(
            **place,
            hilbert=hilbert(**place),
            time_start=start,
            time_end=end,
            feature_count=_edgy(random, 32),
            bucket_ms=1 + _edgy(random, 40) if random.random() < 0.4 else None,
            variant_id=_edgy(random, 32) if random.random() < 0.3 else 0,
            cover_t_min=max(0, end - _edgy(random, 41)) if covered else None,
        )
        keys[directory_order(entry)] = entry
    blobs = [BlobRef(0, 8, 1, 8, 0)]
    for _ in keys:
        blobs.append(_next_blob(random, blobs))
    return [replace(keys[key], **blob._asdict()) for key, blob in zip(sorted(keys), blobs[1:], strict=True)]


def shuffled_entries(random: Random) -> Arguments:
    drawn = entries(random)
    rank = {directory_order(entry)[:4]: random.random() for entry in drawn}
    return {"entries": [asdict(entry) for entry in sorted(drawn, key=lambda e: rank[directory_order(e)[:4]])]}


def codec_bytes(random: Random) -> Arguments:
    data = encode_directory(entries(random))
    return {"data": data[: random.randrange(len(data))] if random.random() < 0.15 else data}


def root_fields(random: Random) -> Arguments:
    return asdict(_root(random))


def root_bytes(random: Random) -> Arguments:
    data = bytearray(encode_root(_root(random)))
    if random.random() < 0.1:
        data[1] = random.randint(2, 0xFF)
    return {"data": bytes(data)}


def _root(random: Random) -> Root:
    pages, offset = [], 0
    for _ in range(random.randint(1, 5)):
        zooms = sorted(random.randint(0, DEEPEST_ZOOM) for _ in range(2))
        west, east = sorted(random.randint(-180 * E7, 180 * E7) for _ in range(2))
        south, north = sorted(random.randint(-85 * E7, 85 * E7) for _ in range(2))
        first, last = sorted(_time(random) for _ in range(2))
        length, count = max(1, _edgy(random, 32)), max(1, _edgy(random, 16))
        pages.append(Page(offset, length, count, zooms[0], zooms[1], west, south, east, north, first, last))
        offset += length
    return Root(max(page.entry_count for page in pages), tuple(pages))


def _next_blob(random: Random, earlier: list[BlobRef]) -> BlobRef:
    last = earlier[-1]
    fresh = BlobRef(0, 0, max(1, _edgy(random, 32)), max(8, _edgy(random, 32)), random.randint(0, U32_MAX))
    return random.choice(
        [
            fresh._replace(pack_id=last.pack_id, offset=last.offset + last.length),
            last,
            random.choice(earlier),
            fresh._replace(pack_id=last.pack_id + 1, offset=random.choice([8, last.offset + last.length])),
            fresh._replace(pack_id=_edgy(random, 16), offset=8 + _edgy(random, 40)),
        ]
    )


def _time(random: Random) -> int:
    return _edgy(random, 63) if random.random() < 0.2 else 3_600_000 * random.randint(0, 500_000)


def _edgy(random: Random, bits: int) -> int:
    """A number of at most `bits` bits, often beside a power of two."""
    power = 1 << random.randint(0, bits)
    return min(random.choice([power - 1, power, random.randrange(power)]), (1 << bits) - 1)
