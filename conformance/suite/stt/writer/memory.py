"""Tiles that differ in one respect, which show what a writer wrongly carries from one to the next."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from conformance.forge.stt.recipe import HOUR
from conformance.suite.engine.family import Draft, family
from conformance.suite.stt.specimens.scenes import (
    DAY,
    NAN,
    at,
    emptied,
    having,
    instants,
    lifted,
    lines,
    near,
    points,
    polygons,
    tile,
    timed,
    with_columns,
)
from conformance.suite.stt.writer.drafts import (
    EVERY_OPTION,
    LOSSY,
    at_address,
    dots,
    spans,
    table,
    tile_in,
    writing,
)
from conformance.suite.stt.writer.operations import WRITE
from reference.stt.features import NUMBER, TEXT, Layer, Tile
from reference.stt.requirements import directory, frame, manifest, objects, time


def _hourly(layers: Sequence[Layer]) -> list[Tile]:
    return [tile(layer) for layer in layers]


def _with_matrix(layer: Layer, buckets: int) -> Layer:
    rows = [tuple(x.id + index / 4 for index in range(len(x.geometry) * buckets)) for x in layer.features]
    return replace(having(layer, vertex_value_matrix=[rows[0], None, rows[2]]), value_buckets=buckets)


def _changing_forms() -> dict[str, list[Tile]]:
    """One layer name, whose template must change from hour to hour and change back."""
    long = having(points(2), end_time=[at(2, 30), at(2) + 60 * DAY, at(2, 40)])
    values = [(1.0, NAN, 3.5), None, (2.0, 2.5, 9.0, -1.0)]
    return {
        "times": [*_hourly([points(0), instants(points(1)), long]), emptied(points(3)), tile(points(4))],
        "lines": _hourly(
            [
                lines(0),
                timed(lines(1), (0, 1, 9), None, None),
                timed(lines(2), (0, 1, 9), None, (0, 1, 2, 3)),
                timed(lines(3), (0, 1, 40 * DAY), None, None),
                timed(lines(4), None, (0, 60_000 * DAY), None),
                having(timed(lines(5), None, (3, 4), None), vertex_value=values),
                having(lines(6), vertex_value=values),
                _with_matrix(lines(7), 1),
                _with_matrix(having(lines(8), vertex_value=values), 3),
                lines(9),
            ]
        ),
        "polygons": _hourly(
            [
                polygons(0, filled=[0, 1]),
                polygons(1),
                polygons(2, parts=True, filled=[1, 2]),
                polygons(3, parts=True),
                polygons(4, filled=[0, 1]),
            ]
        ),
        "kinds": [*_hourly([dots(2), lines(1), polygons(2)]), emptied(lines(3)), emptied(polygons(4))],
    }


@family(frame.META_PER_TILE, WRITE, hunts="A template, a form or a TILE_META key kept from another tile.")
def changing_forms() -> Iterator[Draft]:
    tiles = [
        tile_in(zoom, replace(each, layers=(replace(each.layers[0], name=name),)))
        for zoom, (name, hourly) in enumerate(_changing_forms().items())
        for each in hourly
    ]
    yield writing("exact", tiles)
    yield writing("every-option", tiles, **EVERY_OPTION)


@family(objects.ROUND_TRIP, WRITE, hunts="A schema, a column's position or a dictionary kept from elsewhere.")
def changing_columns() -> Iterator[Draft]:
    one, other = {"a": [1.5, 2.5], "b": [30.5, 40.5]}, {"b": [5.5, 6.5], "a": [70.5, 80.5]}
    yield writing("order", _hourly([table(one), table(other, 1), table(one, 2)]), quantize_attributes=True)
    columns: dict[str, tuple[str, Sequence[object]]] = {
        "number": (NUMBER, [1.5, None]),
        "text": (TEXT, ["1.5", None]),
        "pair": ("f32[2]", [(1.0, 2.0), (3.0, 4.0)]),
        "triple": ("f32[3]", [(1.0, 2.0, 3.0), (3.0, 4.0, 5.0)]),
        "bytes": ("u8[2]", [(1.0, 2.0), (3.0, 4.0)]),
    }
    typed = [with_columns(dots(2, name=name), {"v": column}) for name, column in columns.items()]
    joined = [table({"a,b": [1, 2]}, name="one"), table({"a": [3], "b": [4]}, name="two")]
    tiles = [tile(*typed, dots(1), *joined), tile(dots(1, 1), table({"w": ["x"]}, 1, "later"))]
    nulls = {"text": (TEXT, [None, None]), "number": (NUMBER, [None, None])}
    full = table({"text": ["x", ""], "number": [0, 1]}, 1)
    blank = [tile(with_columns(dots(2), nulls)), tile(full), tile(with_columns(dots(2, 2), nulls))]
    blank.append(emptied(table({"text": ["x"], "number": [1]}, 3)))
    tiles += [tile_in(3, replace(each, layers=(replace(each.layers[0], name="blank"),))) for each in blank]
    yield writing("by-layer", tiles)
    yield writing("by-layer-every-option", tiles, **EVERY_OPTION)


@family(
    objects.ROUND_TRIP, WRITE, hunts="Rows, layers or tiles dropped, or their lists mixed up, by emptiness."
)
def hollow() -> Iterator[Draft]:
    none = replace(lines(name="none"), features=())
    first = tile(points())
    yield writing("first-layer", [replace(first, layers=(none, *first.layers))], **LOSSY)
    yield writing("last-layer", [tile(points(), none)], compact_times=False)
    yield writing("every-tile", [emptied(points(0)), emptied(points(1))], page_entries=1)
    yield writing(
        "first-and-last-tile", [emptied(points(0)), tile(points(1)), emptied(points(5))], page_entries=2
    )


@family(
    objects.DEDUPLICATED,
    WRITE,
    hunts="Blobs shared by their ids, size or batches, and not by all their bytes.",
)
def near_duplicates() -> Iterator[Draft]:
    """The same features may lie in the tile of every zoom, so only the one change tells the blobs apart."""
    base = with_columns(points(), {"n": (NUMBER, [1.0, 2.0, 4.0]), "t": (TEXT, ["Aa", "b", "c"])})
    later = [row.start_time + 1 for row in base.features], [row.end_time + 1 for row in base.features]
    variants = [
        base,
        having(base, id=[0, 2, 1]),
        having(base, geometry=[near(0, 0), near(3, 2.01), near(6, 4)]),
        having(base, start_time=later[0], end_time=later[1]),
        replace(base, name="defaulT"),
        with_columns(base, {"n": (NUMBER, [11.0, 12.0, 14.0]), "t": (TEXT, ["Aa", "b", "c"])}),
        with_columns(base, {"n": (NUMBER, [1.0, 2.0, 4.0]), "t": (TEXT, ["BB", "b", "c"])}),
        base,
    ]
    tiles = [tile(layer, zoom=zoom) for zoom, layer in enumerate(variants)]
    yield writing("exact", tiles)
    yield writing("every-option", tiles, **EVERY_OPTION)
    # Equal blobs in a row, across leaves, and again after the pack has been closed.
    again = [emptied(dots(1, hour)) if hour % 4 else tile(dots(1, hour)) for hour in range(11)]
    yield writing("runs", again, page_entries=3, pack_target_bytes=600)


@family(
    frame.SORTED_DECLARED, WRITE, hunts="A column, a null or a list that stays behind when rows are sorted."
)
def shuffled() -> Iterator[Draft]:
    def turned(layer: Layer) -> Layer:
        """A rotation is not its own inverse, as a reversal is."""
        return replace(layer, features=(*layer.features[1:], layer.features[0]))

    vectors = {"wind": ("f32[2]", [(1.0, 2.0), (3.0, 4.0), (5.0, 6.0)])}
    layers = [
        points(name="stops"),
        lifted(with_columns(points(name="heights"), vectors), 5.0, 70.0, -3.0),
        having(
            timed(lines(name="trips"), (0, 5, 9), None, (1, 2, 3, 4)), vertex_value=[None, (1.0, 2.0), None]
        ),
        _with_matrix(lines(name="flows"), 2),
        polygons(name="plots", parts=True, filled=[1, 2]),
    ]
    tiles = [tile(*map(turned, layers))]
    yield writing("exact", tiles, compact_times=False)
    yield writing("every-option", tiles, **EVERY_OPTION)


def _middle_row_bare(hour: int, name: str) -> Layer:
    layer = polygons(hour, name, parts=True, filled=[1, 2])
    bare, first, last = having(layer, start_time=[at(hour, 2), at(hour, 1), at(hour, 3)]).features
    return replace(layer, features=(first, bare, last))


@family(manifest.CAPABILITY_DECLARED, WRITE, hunts="Capabilities taken from the first or last tile or layer.")
def used_once() -> Iterator[Draft]:
    rare = [
        lifted(dots(1, 1, "heights"), 5.0),
        table({"n": [1.5, 2.5]}, 1, "numbers"),
        timed(lines(1, "trips"), (0, 1, 9), None, (0, 1, 2, 3)),
        having(lines(1, "values"), vertex_value=[None, (1.0, 2.0), None]),
        _middle_row_bare(1, "plots"),
    ]

    # These have the same columns and need no capability, so that a flag that each layer sets anew is lost.
    def plain(name: str) -> list[Layer]:
        return [
            table({"huge": [1e18, 0.5]}, 1, f"{name}-numbers"),
            timed(lines(1, f"{name}-trips"), (0, 1, 9), None, None),
            polygons(1, f"{name}-plots", filled=[0, 1]),
        ]

    middle = tile(dots(1, 1), *plain("a"), *rare, *plain("z"))
    yield writing("middle-tile", [emptied(dots(1)), middle, emptied(dots(1, 2))], **LOSSY)
    lasting = having(dots(1), end_time=[at(0) + 60 * DAY])
    yield writing("start-form-alone", [tile(lasting)])
    for name, length in {"zero": 0, "dur32": 5}.items():
        apart = spans((0, length), (2**32, 2**32))
        yield writing(f"{name}-alone", [tile(apart)], 2**33)
    yield writing("matrix-alone", [tile(_with_matrix(lines(), 2))], quantize_vertex_values=True)


@family(time.TIER, WRITE, hunts="A level's tile confused with the base tile that starts with it.")
def coinciding_levels() -> Iterator[Draft]:
    """A level of one base tile has that tile's very blob."""
    widths = [2 * HOUR, 3 * HOUR, DAY]
    lod = [{"bucket_ms": width, "max_zoom_level": 16} for width in widths]
    bases = [at_address(16, 34588, 30938), at_address(0, 0, 0), at_address(16, 34589, 30938)]
    tiles = [replace(base, bucket_ms=width) for base in bases for width in (widths[1], None, *widths[::2])]
    yield writing("plain", tiles, lod=lod)
    yield writing("every-option", tiles, lod=lod, **EVERY_OPTION)
    both = replace(dots(1), features=(*dots(1).features, *dots(1, 1).features))
    tied = [tile(dots(1)), tile(dots(1, 1)), tile(both, bucket_ms=2 * HOUR)]
    for name, given in {"coarse-first": tied, "fine-first": tied[::-1]}.items():
        yield writing(name, given, lod=lod[:1], blob_order="spatial")
    late = at_address(3, 1, 1, hour=5)
    day = replace(late, time_start=at(0), bucket_ms=DAY)
    lod = [{"bucket_ms": DAY, "max_zoom_level": 3}, {"bucket_ms": 7 * DAY, "max_zoom_level": 0}]
    yield writing("level-without-tiles", [late, day], lod=lod)


@family(directory.COVERING_UNIFORM, WRITE, hunts="A covering section that each leaf decides on for itself.")
def empty_leaf() -> Iterator[Draft]:
    yield writing("between-others", [tile(dots(1)), emptied(dots(1, 1)), tile(dots(1, 2))], page_entries=1)
