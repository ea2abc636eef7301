"""Datasets that were made for `stt_read`, given to the operations that reach the same bytes another way."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from conformance.forge.stt.arrow import U32
from conformance.forge.stt.columns import Forms
from conformance.forge.stt.recipe import HOUR, PLAIN_FORMS, Piece
from conformance.suite.engine.family import Draft, accepts
from conformance.suite.engine.large import LargeFamily, Plan, large_family
from conformance.suite.engine.operation import Operation
from conformance.suite.stt import capabilities
from conformance.suite.stt.bundle.operations import PACK, UNPACK
from conformance.suite.stt.reader.operations import READ
from conformance.suite.stt.reader.searches import HOME_CELL, Search
from conformance.suite.stt.sizes import containers as large
from conformance.suite.stt.sizes.sweeps import bundling
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens import boundaries, containers, freedoms, words
from conformance.suite.stt.specimens.boundaries import within
from conformance.suite.stt.specimens.scenes import at, dots, having, piece, polygons, snapped, tile
from conformance.suite.stt.wire import HTTP_READ
from reference.stt.constants import U64_MAX, Capability, GeometryKind
from reference.stt.features import Feature, Layer
from reference.stt.requirements import interchange, manifest, objects, payload

_NEXT_CELL = HOME_CELL[0], HOME_CELL[1] + 1, HOME_CELL[2]
_TEXTS = {
    "replacement-patterns": ["$$", "$&", "$`", "$'", "$1", "${a}", "\\1", "\\g<0>", "%s%d%%", "{}{0}{{a}}"],
    "closing-brackets": ["}", "]}", "}}}", '"}', '"},"objects":['],
    "opening-brackets": ["{", "[{", '{"manifest":{', '"offset":0'],
    "backslashes": ["\\", "}", "\\\\", "{", '\\"', "}", '\\\\"'],
    "comments": ["//", "/*", "https://example.invalid/*/", "#", ", }", "a  :  b"],
    "every-word": [word for listed in words.WORDS.values() for word in listed],
}


def _saying(name: str) -> Specimen:
    texts = _TEXTS[name]
    own = {"objects": "[]", "manifest": "{}", **dict(zip(texts, texts, strict=True))}
    settings = {"metadata.description": texts[0], "metadata.properties": lambda old: old | own}
    return Specimen(f"saying-{name}", [piece(dots(1))], settings)


def _manifests(operation: Operation) -> Iterator[Plan]:
    makers: dict[str, Callable[[], Specimen]] = {name: partial(_saying, name) for name in _TEXTS}
    # White space around a manifest cannot be told from the header's own.
    for each in (*freedoms.MANIFEST_TEXT, *freedoms.UNKNOWN_KEYS):
        if not ("layout" in each.recipe and each.recipe["layout"].spelling.around):
            makers[each.name] = partial(getattr, each, "specimen")
    makers["far-times"] = lambda: boundaries.FAR_TIMES

    def make(name: str) -> Draft:
        return bundling(operation, makers[name]())

    return (Plan(name, partial(make, name), size=0) for name in makers)


MANIFESTS = [
    LargeFamily(
        interchange.BUNDLE_ROUND_TRIP,
        operation,
        name,
        "A manifest that goes through a template, a pattern or a parser, or is found by counting brackets.",
        partial(_manifests, operation),
    )
    for operation, name in ((PACK, "packed-text"), (UNPACK, "unpacked-text"))
]


@large_family(
    objects.BLOB_RANGE,
    HTTP_READ,
    hunts="A layout that is read only from disk, or a long manifest or directory taken from its first chunk.",
)
def layouts_over_http() -> Iterator[Plan]:
    def make(specimen: Callable[[], Specimen], first: int = 0) -> Draft:
        return Search("", HOME_CELL, window=(at(first), at(first + 9))).draft(HTTP_READ, specimen())

    for each in (
        containers.RAW_DIRECTORY,
        containers.RAW_PAGES,
        containers.RAW_TILES,
        containers.BACKWARDS,
        containers.SHARED_BLOBS,
        containers.ALL_METADATA,
        containers.MAGIC_2,
    ):
        yield Plan(each.name, partial(make, partial(each.but, each.name)), size=0)
    yield Plan("long-manifest", partial(make, partial(large.long_manifest, 300_000)), size=1000)
    yield Plan("long-directory", partial(make, partial(large.unpaged, 1100), 1095), size=1100)
    yield Plan("one-blob-for-many", partial(make, large.one_blob_for_many), size=0)


def mingled() -> Specimen:
    """Two places share a blob of several layers and repeated ids, beside another tier and another variant."""
    path = (within(HOME_CELL), within(_NEXT_CELL))
    line = Layer("line", GeometryKind.LINESTRING, (Feature(0, at(0, 50), at(0, 55), path),))
    home = tile(line, replace(having(line, id=[7]), name="other"))
    rows = tuple(Feature(each, at(0), at(0, 1), path) for each in (2**53 + 1, U64_MAX, 0, U64_MAX))
    home = replace(home, layers=(*home.layers, Layer("many", GeometryKind.LINESTRING, rows)))
    tiles = [
        home,
        replace(home, x=_NEXT_CELL[1]),
        replace(home, bucket_ms=2 * HOUR, layers=home.layers[:1]),
        replace(home, variant_id=1, layers=home.layers[1:2]),
    ]
    level = {"bucket_ms": 2 * HOUR, "max_zoom_level": home.zoom, "contract": "reduced", "method": "m4"}
    settings = {"metadata.temporal_lod": [level], "variants": lambda raw: [*raw, {"id": 1, "kind": "raw"}]}
    return Specimen("mingled", [Piece(each, [PLAIN_FORMS] * len(each.layers)) for each in tiles], settings)


@large_family(
    manifest.ADDRESS,
    HTTP_READ,
    hunts="Ids made distinct, narrowed or filtered by time, one layer only, or another tier or variant.",
)
def mingled_over_http() -> Iterator[Plan]:
    def make() -> Draft:
        box = Search("", HOME_CELL, columns=2).box
        return accepts("", dataset=mingled().dataset, zoom=HOME_CELL[0], box=box, start=at(0), end=at(0, 9))

    yield Plan("shared-blob", make, size=0)


def partly_filled() -> Specimen:
    """Empty lists in later tiles and layers, on a grid and beside wide indices, and layers with no lists."""
    some = polygons(1, "partial", parts=True, filled=[1, 2])
    layers = [dots(1, 1), polygons(1, "bare"), some, replace(snapped(some, 1), name="on-grid")]
    forms = [PLAIN_FORMS, PLAIN_FORMS, Forms(triangle_type=U32), Forms(grid_metres=1)]
    last = having(replace(some, features=some.features[::-1]), start_time=[at(2)] * 3, end_time=[at(2)] * 3)
    return Specimen(
        "partly-filled", [piece(polygons(filled=[0, 1])), Piece(tile(*layers), forms), piece(last)]
    )


@large_family(
    payload.TRIANGLES_PARTIAL,
    READ,
    hunts="Lists filled only in the first tile or layer or from plain coordinates, or where no column is.",
    needs=[
        capabilities.TRIANGULATES,
        *(capabilities.BY_NAME[each] for each in (Capability.TRIANGLES_PARTIAL, Capability.COORD_QUANT)),
    ],
)
def filled_everywhere() -> Iterator[Plan]:
    yield Plan(
        "tiles-and-layers", lambda: accepts("", dataset=partly_filled().dataset, triangulate=True), size=0
    )
