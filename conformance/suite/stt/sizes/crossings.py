"""Datasets that were made for `stt_read`, given to the operations that reach the same bytes another way."""

from collections.abc import Callable, Iterator
from functools import partial

from conformance.suite.engine.family import Draft
from conformance.suite.engine.large import LargeFamily, Plan, large_family
from conformance.suite.engine.operation import Operation
from conformance.suite.stt.bundle.operations import PACK, UNPACK
from conformance.suite.stt.reader.searches import HOME_CELL, Search
from conformance.suite.stt.sizes import containers as large
from conformance.suite.stt.sizes.sweeps import bundling
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens import boundaries, containers, freedoms, words
from conformance.suite.stt.specimens.scenes import at, dots, piece
from conformance.suite.stt.wire import HTTP_READ
from reference.stt.requirements import interchange, objects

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
