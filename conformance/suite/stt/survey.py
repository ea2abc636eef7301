"""What a case makes a target handle, read off its datasets and values, for the table of quantities."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from conformance import wire
from conformance.suite.engine.case import Case
from conformance.suite.engine.expectation import Value
from conformance.suite.engine.operation import Operation
from conformance.suite.stt.bundle.operations import PACK, UNPACK
from conformance.suite.stt.directory.operations import DECODE, DECODE_ROOT, ENCODE, ENCODE_ROOT, HILBERT
from conformance.suite.stt.reader.operations import OPEN, QUERY, READ
from conformance.suite.stt.wire import HTTP_READ
from reference.storage import LocalStore
from reference.stt.constants import MANIFEST_KEY, Tag
from reference.stt.exact.directory import Entry, directory_order
from reference.stt.exact.frame import Frame, FrameLayer, decode_frame
from reference.stt.exact.grid import Box
from reference.stt.exact.root import Page
from reference.stt.exact.tile_meta import TileMeta, decode_tile_meta

if TYPE_CHECKING:
    import pyarrow as pa

_ROUND_TRIPS = (PACK, UNPACK)


class Stored(NamedTuple):
    """A layer before any of its forms is expanded."""

    frame: FrameLayer
    meta: TileMeta
    core: Mapping[str, "pa.Array"]
    props: Mapping[str, "pa.Array"]


@dataclass
class Survey:
    """Parts that the operation does not reach are empty."""

    arguments: Mapping[str, Any]
    result: Any
    manifest: bytes = b"{}"
    directory: Sequence[Entry] = ()
    entries: Sequence[Entry] = ()
    """Those of the directory that are in the answer."""
    pages: Sequence[Page] = ()
    frames: list[Frame] = field(default_factory=list)
    layers: list[Stored] = field(default_factory=list)
    objects: Sequence[int] = ()
    """The lengths of those in a bundle."""

    @property
    def document(self) -> Any:
        return json.loads(self.manifest)


_last: list[tuple[Case, Survey]] = []


def survey(operation: Operation, case: Case) -> Survey | None:
    """None unless the case demands one answer. Every quantity asks in turn, so the last is kept."""
    if not isinstance(case.expect, Value):
        return None
    if not _last or _last[0][0] is not case:
        _last[:] = [(case, _survey(operation, case, case.expect))]
    return _last[0][1]


def _survey(operation: Operation, case: Case, expected: Value) -> Survey:
    plain = (name for name in case.input if name not in case.datasets)
    arguments = {name: wire.decode(operation.parameters[name], case.input[name]) for name in plain}
    found = Survey(arguments, wire.decode(operation.result, expected.value))
    if operation is HILBERT:
        found.entries = [Entry(**arguments, hilbert=found.result, time_start=0, time_end=0)]
    elif operation in (DECODE, ENCODE):
        forms = found.result if operation is DECODE else arguments["entries"]
        found.entries = found.directory = sorted((Entry(**form) for form in forms), key=directory_order)
    elif operation in (DECODE_ROOT, ENCODE_ROOT):
        found.pages = [Page(**form) for form in {**arguments, **_record(found.result)}["pages"]]
    else:
        (dataset,) = case.datasets.values()
        with tempfile.TemporaryDirectory() as scratch:
            path = dataset.copy_into(Path(scratch))
            if operation in _ROUND_TRIPS:
                _read_files(found, path)
            else:
                _read_dataset(found, operation, path)
    return found


def _record(result: Any) -> Mapping[str, Any]:
    return result if isinstance(result, dict) else {}


def _read_files(found: Survey, path: Path) -> None:
    from reference.files import read_folder
    from reference.stt.bundle import unpack_bundle

    files = read_folder(path) if path.is_dir() else unpack_bundle(path.read_bytes())
    found.manifest = files.pop(MANIFEST_KEY)
    found.objects = list(map(len, files.values()))


def _read_dataset(found: Survey, operation: Operation, path: Path) -> None:
    from reference.stt import reader

    found.manifest = (path / MANIFEST_KEY).read_bytes()
    if operation is OPEN:
        return
    opened, given = reader.Dataset(LocalStore(path)), found.arguments
    found.entries = found.directory = opened.entries()
    found.pages = opened.pages
    if operation in (QUERY, HTTP_READ):
        tier = given.get("variant_id", 0), given.get("bucket_ms"), given.get("choose_tier", False)
        found.entries = opened.query(
            given["zoom"], Box(**given["box"]), (given["start"], given["end"]), *tier
        )
    if operation is READ:
        found.frames = list(map(decode_frame, opened.payloads(found.entries)))
        layers = (layer for frame in found.frames for layer in frame.layers)
        found.layers = [_stored(layer, opened.manifest.templates) for layer in layers]


def _stored(layer: FrameLayer, templates: Mapping[str, bytes]) -> Stored:
    from reference.stt.exact.streams import read_table, splices

    tables = (splice and read_table(b"".join(splice)) for splice in splices(layer, templates))
    core, props = (
        {}
        if table is None
        else {name: each.chunk(0) for name, each in zip(table.column_names, table.columns, strict=True)}
        for table in tables
    )
    return Stored(layer, decode_tile_meta(layer.section(Tag.TILE_META)), core, props)
