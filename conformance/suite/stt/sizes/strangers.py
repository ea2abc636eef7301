"""CORE columns of types that the format does not use yet, and datasets in folders with awkward names."""

import struct
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from conformance.forge.stt.arrow import F64, I32, LIST, UTF8, Column, Field, Opaque
from conformance.forge.stt.columns import Forms
from conformance.forge.stt.layers import StoredLayer
from conformance.forge.stt.recipe import Piece
from conformance.suite.engine.family import Draft
from conformance.suite.engine.large import LargeFamily, Plan, large_family
from conformance.suite.engine.operation import Operation
from conformance.suite.stt.reader.drafts import modelled
from conformance.suite.stt.reader.operations import READ
from conformance.suite.stt.reader.searches import HOME_CELL, Search
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.scenes import dots, lines, piece, tile, timed, with_columns
from conformance.suite.stt.wire import HTTP_READ
from reference.stt.exact.flatbuffers import Scalar, Table
from reference.stt.features import TEXT
from reference.stt.requirements import manifest, payload

_ROWS = 3
_TEXTS = ["bus", "tram", "bus"]


def _opaque(name: str, code: int, details: Table, *parts: Any) -> Column:
    return Column(Field(name, "", True, opaque=Opaque(code, details, *parts)), [None] * _ROWS)


def _offsets(kind: str) -> bytes:
    return struct.pack(f"<{_ROWS + 1}{kind}", *range(_ROWS + 1))


_NUMBERS, _WORDS = Column(Field("id", I32), [7, 8, 9]), Column(Field("geometry", UTF8), _TEXTS)
"""As children, they share their names with columns that a reader knows."""
_LATER = [
    _opaque("null", 1, Table(), []),
    _opaque("half", 3, Table(Scalar("h", 0)), [b"", bytes(2 * _ROWS)]),
    _opaque("binary", 4, Table(), [b"", _offsets("i"), b"\xff\xfe\x80"]),
    _opaque("bool", 6, Table(), [b"", b"\x05"]),
    _opaque("decimal", 7, Table(Scalar("i", 20), Scalar("i", 2), Scalar("i", 128)), [b"", bytes(16 * _ROWS)]),
    _opaque("timestamp", 10, Table(Scalar("h", 1), "UTC"), [b"", bytes(8 * _ROWS)]),
    _opaque("struct", 13, Table(), [b""], [_NUMBERS, _WORDS]),
    _opaque("fixed_binary", 15, Table(Scalar("i", 5)), [b"", bytes(5 * _ROWS)]),
    _opaque("large_text", 20, Table(), [b"", _offsets("q"), b"abc"]),
    Column(Field("coded", UTF8, True, categories=["tram", "bus"]), _TEXTS),
    Column(Field("nested", LIST, True, Field("item", LIST, child=Field("item", F64))), [[[1.0]], None, []]),
]


def _with_later_columns(layer: StoredLayer) -> StoredLayer:
    """In one layer they come last. In the other, a known column must be found behind them."""
    core = list(layer.core.values())
    place = len(core) - (layer.name == "amid")
    later = (each._replace(field=replace(each.field, name=f"later_{each.field.name}")) for each in _LATER)
    return replace(layer, core={each.field.name: each for each in (*core[:place], *later, *core[place:])})


def later_columns() -> Specimen:
    layers = [
        with_columns(timed(lines(0, name), (0, 1, 2), None, (0, 2, 4, 6)), {"kind": (TEXT, _TEXTS)})
        for name in ("last", "amid")
    ]
    forms = [Forms(categories={"kind": ["bus", "tram"]})] * len(layers)
    return Specimen("later-columns", [Piece(tile(*layers), forms)], layer=_with_later_columns)


@large_family(
    payload.UNKNOWN_COLUMN,
    READ,
    hunts="An unknown column that is refused for its type, or whose nodes and buffers are miscounted.",
)
def later_types() -> Iterator[Plan]:
    yield Plan("last-and-amid", lambda: modelled(READ, later_columns()), size=0)


def _in_folder(operation: Operation, suffix: str) -> Draft:
    """A target's copy of a dataset keeps the suffix of its name."""
    specimen = Specimen(f"folder{suffix}", [piece(dots(1))])
    return modelled(READ, specimen) if operation is READ else Search("", HOME_CELL).draft(operation, specimen)


def _folder_plans(operation: Operation) -> Iterator[Plan]:
    yield Plan("dotted", partial(_in_folder, operation, ".v2"), size=0)
    if operation is HTTP_READ:
        yield Plan("escaped", partial(_in_folder, operation, ".v2 copy+1"), size=0)


FOLDERS = [
    LargeFamily(
        manifest.KEY_PATTERN,
        operation,
        f"folder-names.{operation.name}",
        "A folder that is taken for a file because of a dot, or whose URL is escaped a second time.",
        partial(_folder_plans, operation),
    )
    for operation in (READ, HTTP_READ)
]
