"""What a case demands of a target that has limits. It is read off the case, so that no case has to say."""

import json
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from conformance.suite.engine import profiles
from conformance.suite.engine.case import Case, Dataset
from conformance.suite.engine.expectation import Refusal, permitted_by
from conformance.suite.engine.operation import Operation
from reference.mortie.exact.words import order_of
from reference.requirement import Rejected
from reference.storage import LocalStore, Missing

ORDER, ZOOM = "max_order", "max_zoom"
TILE_BYTES, TILE_FEATURES = "max_tile_bytes", "max_tile_features"
ENTRIES, PAGES, PACK_BYTES = "max_directory_entries", "max_directory_pages", "max_pack_bytes"
LIMITS = {
    ORDER: "a deeper order",
    ZOOM: "a deeper zoom",
    TILE_BYTES: "a tile of more bytes",
    TILE_FEATURES: "a tile of more features",
    ENTRIES: "a directory of more entries",
    PAGES: "a directory of more pages",
    PACK_BYTES: "a larger pack",
}
"""The limits that a target may declare, and what a case has that is beyond each."""

_DEEPEST = 29
_OF_WORDS = (profiles.WORDS, profiles.GEOMETRY)
_OF_HIVES = (profiles.HIVE_NAMES, profiles.COVERAGE, profiles.HIVE_READER, profiles.HIVE_WRITER)
_ORDER_KEYS = ("order", "cell_order", "shard_order", "depth")
_WORD_KEYS = ("word", "words", "outer", "inner")
_GIVES_WORDS = ("word_from_decimal", "word_from_legacy")
_DECIMAL = re.compile(r"-?[1-6]([1-4]*)p?")
_DECODES_NO_TILE = ("stt_open", "stt_list", "stt_query")
_COORDINATE_BYTES = 8

Demand = tuple[str, int]


def demands(operation: Operation, case: Case, names: frozenset[str]) -> dict[str, int]:
    """How much the case needs of each of these limits that bears on it."""
    found: dict[str, int] = {}
    if operation.profile in _OF_WORDS + _OF_HIVES:
        # An order that the format lacks is for every target that has all the others to refuse.
        orders = _orders(operation, case) if ORDER in names else ()
        needed: Iterator[Demand] = ((ORDER, min(order, _DEEPEST)) for order in orders)
    elif operation.requirement.spec == "stt" and names - {ORDER}:
        needed = _of_stt(operation, case)
    else:
        return found
    for name, amount in needed:
        # The sizes that invalid data claims are no reason not to refuse it.
        if name in names and (name in (ORDER, ZOOM) or case.expect != Refusal()):
            found[name] = max(amount, found.get(name, 0))
    return found


def _leaves(form: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Each number and string in a JSON form, with the name of the field that holds it."""
    if isinstance(form, Mapping):
        for name, value in form.items():
            if name != "layers":
                yield from _leaves(value, name)
    elif isinstance(form, list | tuple):
        for item in form:
            yield from _leaves(item, key)
    else:
        yield key, form


def _orders(operation: Operation, case: Case) -> Iterator[int]:
    results = permitted_by(case.expect)
    forms: list[Any] = [case.input, {"word": results} if operation.name in _GIVES_WORDS else results]
    for dataset in case.datasets.values():
        with _on_disk(dataset) as folder:
            for path in (*folder.glob("morton_hive.json"), *folder.glob("*/morton_hive.json")):
                with suppress(ValueError, RecursionError):
                    forms.append(json.loads(path.read_bytes()))
    if operation.name == "point_at":
        yield _DEEPEST
    for key, value in _leaves(forms):
        if key in _ORDER_KEYS and isinstance(value, int):
            yield value
        elif key in _WORD_KEYS and operation.profile in _OF_WORDS:
            with suppress(Rejected):
                yield order_of(int(value))
        elif isinstance(value, str) and (key == "text" or _is_a_hive_id(operation, key)):
            parts = re.split(r"[/_.]", value) if key == "path" else [value]
            yield from (len(found[1]) for part in parts if (found := _DECIMAL.fullmatch(part)))


def _is_a_hive_id(operation: Operation, key: str) -> bool:
    """Labels and words are digits too, and the manifest of a store has said how deep it goes."""
    of_cells = operation.profile is profiles.COVERAGE or key in ("shard", "path")
    return of_cells and key not in ("window", "label")


def _of_stt(operation: Operation, case: Case) -> Iterator[Demand]:
    results = permitted_by(case.expect)
    for key, value in _leaves([case.input, results]):
        if key in ("zoom", "max_zoom") and isinstance(value, int):
            yield ZOOM, value
    for form in (case.input, *results):
        if isinstance(form, Mapping):
            yield ENTRIES, len(form.get("entries") or form.get("tiles") or ())
            yield PAGES, len(form.get("pages", ()))
            yield ENTRIES, sum(page["entry_count"] for page in form.get("pages", ()))
        elif isinstance(form, list):
            yield ENTRIES, len(form)
    for tile in case.input.get("tiles", ()):
        features = [feature for layer in tile["layers"] for feature in layer["features"]]
        positions = (position for feature in features for ring in feature["geometry"] for position in ring)
        yield TILE_FEATURES, len(features)
        # The writer chooses the encoding, so the coordinates stand for the tile.
        yield TILE_BYTES, _COORDINATE_BYTES * sum(map(len, positions))
    for dataset in case.datasets.values():
        with _on_disk(dataset) as path, suppress(Rejected, Missing, ValueError):
            yield from _of_dataset(operation, path)


def _of_dataset(operation: Operation, path: Path) -> Iterator[Demand]:
    from reference.stt import reader

    files = path.glob("packs/*") if path.is_dir() else [path]
    yield PACK_BYTES, max((file.stat().st_size for file in files), default=0)
    if operation.profile is profiles.STT_BUNDLE:
        return
    dataset = reader.Dataset(LocalStore(path))
    if paging := dataset.manifest.directory.paging:
        yield PAGES, paging.page_count
    entries = dataset.entries()
    yield ENTRIES, len(entries)
    for entry in entries:
        yield ZOOM, entry.zoom
        if operation.name not in _DECODES_NO_TILE:
            yield TILE_BYTES, entry.uncompressed_size
            yield TILE_FEATURES, entry.feature_count


@contextmanager
def _on_disk(dataset: Dataset) -> Iterator[Path]:
    if isinstance(dataset.content, Path):
        yield dataset.content
        return
    with tempfile.TemporaryDirectory(prefix="conformance-") as scratch:
        yield dataset.copy_into(Path(scratch))
