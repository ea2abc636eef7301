"""Datasets of one or a few tiles, in which some count or length is large."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from conformance.forge.stt.arrow import U16, U32, Ipc
from conformance.forge.stt.columns import Affine, Forms, Steps
from conformance.forge.stt.edits import each_table
from conformance.forge.stt.recipe import PLAIN_FORMS, Piece
from conformance.forge.stt.zstd import Zstd
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.scenes import EPOCH, dots, having, near, piece, tile, with_columns
from reference.stt.constants import U16_MAX, GeometryKind, Tag
from reference.stt.exact.frame import Section
from reference.stt.features import NUMBER, TEXT, Feature, Layer, Position

AS_UPSTREAM = Zstd(level=3)


def rows(count: int) -> Specimen:
    """Points with a text in every seventh row and in the last 600, but for the last but one."""

    def point(row: int) -> Feature:
        noted = row != count - 2 and (row % 7 == 0 or row >= count - 600)
        place = -122.5 + row % 251 / 256, 37.5 + row // 251 / 256
        return Feature(row, EPOCH + row, EPOCH + 2 * row, place, {"note": f"{row:x}" if noted else None})

    layer = Layer("default", GeometryKind.POINT, tuple(map(point, range(count))), {"note": TEXT})
    return Specimen(f"{count}-rows", [piece(layer)], compress=AS_UPSTREAM)


def row_counts(counts: Sequence[int]) -> Specimen:
    """A tile for each count, the largest first, so that what a reused buffer held would show."""
    pieces = []
    for hour, count in enumerate(sorted(counts, reverse=True)):
        values = [None if (row + hour) % 7 == 3 else float(row + hour) for row in range(count)]
        pieces.append(piece(with_columns(dots(count, hour), {"level": (NUMBER, values)})))
    return Specimen("row-counts", pieces, compress=AS_UPSTREAM)


def compact_rows(count: int) -> Specimen:
    """Polygons in every compact form, so that each way of expanding a column meets many rows."""
    grid = (Affine(-180.0, 2.0**-14), Affine(-90.0, 2.0**-14))
    features = [
        Feature(
            row,
            EPOCH + row,
            EPOCH + 2 * row,
            (tuple((-122 + (row + east) / 2**14, 37 + north / 2**14) for east, north in _TRIANGLE),),
            {"level": float(row), "kind": "abc"[row % 3] if row % 5 else None, "colour": (row % 256.0, 7.0)},
            triangles=(0, 1, 2),
        )
        for row in range(count)
    ]
    layer = Layer(
        "default", GeometryKind.POLYGON, tuple(features), {"level": NUMBER, "kind": TEXT, "colour": "u8[2]"}
    )
    forms = Forms(st=True, et="dur32", grid=grid, qa={"level": Affine(0.0, 1.0)}, categories={"kind": "abc"})
    return Specimen(
        f"{count}-compact-rows",
        [piece(layer, replace(forms, ipc=Ipc(always_validity=True)))],
        compress=AS_UPSTREAM,
    )


_TRIANGLE = ((0, 0), (1, 0), (0, 1), (0, 0))


def _path(count: int) -> tuple[Position, ...]:
    return tuple((-122.5 + index % 512 / 1024, 37.5 + index // 512 / 1024) for index in range(count))


def long_line(count: int) -> Specimen:
    """A short line follows it, whose offsets start where it ends."""
    features = tuple(
        Feature(
            row,
            EPOCH,
            EPOCH + count,
            _path(length),
            vertex_time=tuple(range(EPOCH + row, EPOCH + row + length)),
            vertex_value=tuple(map(float, range(row, row + length))),
        )
        for row, length in enumerate((count, 2))
    )
    layer = Layer("default", GeometryKind.LINESTRING, features)
    return Specimen(
        f"{count}-vertices", [piece(layer, Forms(vertex_time=Steps(EPOCH, 1, U32)))], compress=AS_UPSTREAM
    )


def _islands(row: int, count: int) -> Feature:
    """Triangular parts. Every other one uses its closing vertex, so that indices are odd and even."""
    rings = tuple(
        tuple((lon + east / 2048, lat + north / 2048) for east, north in _TRIANGLE)
        for lon, lat in _path(count)
    )
    triangles = tuple(4 * part + part % 2 + corner for part in range(count) for corner in range(3))
    return Feature(row, EPOCH, EPOCH, rings, triangles=triangles, part_offsets=tuple(range(count)))


def islands(count: int) -> Specimen:
    layer = Layer("default", GeometryKind.POLYGON, (_islands(0, count), _islands(1, 2)))
    forms = Forms(triangle_type=U16 if 4 * count - 1 <= U16_MAX else U32)
    return Specimen(f"{count}-parts", [piece(layer, forms)], compress=AS_UPSTREAM)


def _text(length: int, first: str = "a") -> str:
    """Of so many bytes, with characters of every width across any place at which a buffer may end."""
    body = first + "é€🚋z" * ((length - 1) // 10) if length else ""
    return body + "x" * (length - len(body.encode()))


def long_texts(lengths: Sequence[int]) -> Specimen:
    texts = [*map(_text, lengths), "end"]
    layer = with_columns(dots(len(texts)), dict.fromkeys(("plain", "coded"), (TEXT, texts)))
    return Specimen("long-texts", [piece(layer, Forms(categories={"coded": texts}))], compress=AS_UPSTREAM)


def long_layer_names(lengths: Sequence[int]) -> Specimen:
    layers = [dots(1, name=_text(length), first_id=length) for length in lengths]
    return Specimen("long-layer-names", [Piece(tile(*layers), [PLAIN_FORMS] * len(layers))])


def long_column_names(lengths: Sequence[int]) -> Specimen:
    """They are quantized, which makes TILE_META as long as the template."""
    columns = {_text(length): (NUMBER, [float(length)]) for length in lengths}
    forms = Forms(qa={name: Affine(values[0], 1.0) for name, (_, values) in columns.items()})
    return Specimen("long-column-names", [piece(with_columns(dots(1), columns), forms)])


def categories(keys: Sequence[int]) -> Specimen:
    """The largest dictionary, in a template and in a tail."""
    names = [f"{key:x}" for key in range(max(keys) + 1)]
    columns = {"kind": (TEXT, [*(names[key] for key in keys), None])}
    pieces = [
        piece(
            with_columns(dots(len(keys) + 1, hour), columns),
            Forms(categories={"kind": names}, dictionaries_in_template=not hour),
        )
        for hour in range(2)
    ]
    return Specimen("largest-dictionary", pieces, compress=AS_UPSTREAM)


def columns(count: int) -> Specimen:
    """Every third is a dictionary."""
    made: dict[str, tuple[str, list[str | None] | list[float | None]]] = {
        f"c{index}": (NUMBER, [None, float(index)]) if index % 3 else (TEXT, [f"v{index}", None])
        for index in range(count)
    }
    forms = Forms(categories={f"c{index}": ("other", f"v{index}") for index in range(0, count, 3)})
    return Specimen(f"{count}-columns", [piece(with_columns(dots(2), made), forms)], compress=AS_UPSTREAM)


def layers(count: int) -> Specimen:
    """Each has a template of its own."""
    made = [dots(1, name=f"layer-{index}", first_id=index) for index in range(count)]
    return Specimen(f"{count}-layers", [Piece(tile(*made), [PLAIN_FORMS] * count)], compress=AS_UPSTREAM)


def wide_lists(widths: Sequence[int]) -> Specimen:
    """A vector group of each width, and a matrix of so many buckets."""
    vectors = {
        f"{kind}-{width}": (
            f"{kind}[{width}]",
            [tuple((row + item) % 251.0 for item in range(width)) for row in range(2)],
        )
        for width in widths
        for kind in ("f32", "u8")
    }
    made = [with_columns(dots(2), vectors)]
    for width in widths:
        line = Feature(width, EPOCH, EPOCH, _path(2), vertex_value_matrix=tuple(map(float, range(2 * width))))
        made.append(Layer(f"matrix-{width}", GeometryKind.LINESTRING, (line,), value_buckets=width))
    return Specimen("wide-lists", [Piece(tile(*made), [PLAIN_FORMS] * len(made))], compress=AS_UPSTREAM)


def every_tag() -> Specimen:
    """As many sections as a layer can count. Tag 6, which was given a meaning later, is left out."""
    later = [Section(tag, bytes([tag]) * (tag % 9)) for tag in (0, *range(max(Tag) + 2, 256))]
    layer = with_columns(dots(1), {"level": (NUMBER, [1.0])})
    forms = Forms(inline_core=True, inline_props=True)
    return Specimen(
        "255-sections", [piece(layer, forms)], frame=each_table(lambda table: tuple(sorted((*table, *later))))
    )


def _around(filler: bytes, name: str, compress: Zstd) -> Specimen:
    """Two layers of like bytes with an unknown section between them."""
    note = Random(1).randbytes(2000).hex()
    made = [with_columns(dots(1, name=each), {"note": (TEXT, [note])}) for each in ("before", "after")]
    return Specimen(
        name,
        [Piece(tile(*made), [PLAIN_FORMS] * 2), piece(having(dots(1, 1), geometry=[near(1, 1)]))],
        frame=lambda frame: (
            replace(
                frame,
                layers=(
                    replace(frame.layers[0], sections=(*frame.layers[0].sections, Section(0x40, filler))),
                    frame.layers[1],
                ),
            )
            if len(frame.layers) > 1
            else frame
        ),
        compress=compress,
    )


def long_blob(length: int) -> Specimen:
    """It does not compress, so its pack, its range and its checksum are as long."""
    return _around(Random(length).randbytes(length), "long-blob", Zstd(level=1))


def long_payload(length: int) -> Specimen:
    """It is thousands of times as long as its blob."""
    return _around(bytes(length), "long-payload", Zstd(level=1, single_segment=False, size_bytes=4))


def distant_match(distance: int) -> Specimen:
    """Its second layer is coded as a copy from near the far end of the largest window."""
    return _around(bytes(distance), "distant-match", Zstd(level=9, window_log=23))


def compressed(level: int) -> Specimen:
    """Blocks of several kinds of data, which reuse each other's entropy tables."""
    random = Random(level)
    words = [random.randbytes(random.randint(1, 6)).hex() for _ in range(40)]
    made: dict[str, tuple[str, Sequence[object]]] = {
        "note": (TEXT, [" ".join(random.choices(words, k=60)) for _ in range(100)]),
        "level": (NUMBER, [random.random() for _ in range(100)]),
    }
    packer = Zstd(level=level, block_bytes=5000, checksum=level > 3)
    return Specimen(f"zstd-level-{level}", [piece(with_columns(dots(100), made))], compress=packer)
