"""Writes a model as a store, with each choice that the text, zarr and JSON leave to a writer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from itertools import cycle
from typing import Any, Literal

from conformance.forge.hive.arrays import ArrayForm, Words
from conformance.forge.hive.compression import Zstd
from conformance.forge.hive.model import Leaf, Model, Product
from conformance.forge.hive.spelling import SPELLINGS, TIMES
from conformance.forge.hive.store import HiveStore
from reference.mortie.hive.bitmap import COVERAGE_NAME, bitmap_of_ranks
from reference.mortie.hive.dggs import MORTON, dggs_attributes
from reference.mortie.hive.documents import Document, join
from reference.mortie.hive.ids import order_of_id
from reference.mortie.hive.manifest import MANIFEST_NAME, manifest_document
from reference.mortie.hive.names import sidecar_name
from reference.mortie.hive.paths import node_path
from reference.mortie.hive.ranges import parse_ranges
from reference.mortie.hive.stamps import BITMAP, FULL, METADATA_NAME, OVERVIEW, STAMP_KEY
from reference.mortie.hive.writer import (
    Draft,
    envelope_document,
    path_of,
    root_moc_document,
    stamp_document,
    words_of,
)

Contents = dict[str, bytes | Document]

DEBRIS: Mapping[str, Document | None] = {
    "no-stamp": {"attributes": {}},
    "no-attributes": {},
    "no-metadata": None,
    "stamp-is-true": {"attributes": {STAMP_KEY: True}},
    "stamp-is-a-list": {"attributes": {STAMP_KEY: [{"complete": True}]}},
    "stamp-is-text": {"attributes": {STAMP_KEY: "{}"}},
}
"""The root metadata of a leaf that was not committed."""

_GROUP = {"zarr_format": 3, "node_type": "group"}
_TIME_KEYS = ("written_at", "generated_at", "time_range", "epoch", "start", "end")
_GENERIC_CONVENTION = {"uuid": "7b255807-140c-42ca-97f6-7a1cfecdbc38", "name": "dggs"}
_RUN = "run-b-1"
_OTHER_RUNS = "run-a-1", "run-b-10"
"""Stamped versions with other cells, whose names sort before and after the current one."""


@dataclass(frozen=True)
class LeafForm:
    array: ArrayForm = field(default_factory=ArrayForm)
    sparse: bool = False
    """Chunks without an occupied cell are not written, as in zagg's stores."""
    bitmap: Zstd = field(default_factory=Zstd)
    says_full: bool = True
    """If not, a full leaf gets a bitmap of ones."""
    terse: bool = False
    """The envelope does not give the bitmap's name and sizes."""
    consolidated: Literal["inline", "null"] | None = None
    other_convention: bool = False
    other_group: bool = False
    """A group of coarser cells lies beside the cell order's."""
    sidecar: bool = False
    versioned: bool = False
    other_runs: bool = False
    """A versioned leaf also keeps versions that are not current."""
    debris: str = "no-stamp"


@dataclass(frozen=True)
class Encoding:
    leaves: Sequence[LeafForm] = (LeafForm(),)
    """Taken in turn, so that nothing learnt from one leaf need hold for the next."""
    root_moc: Literal["merged", "unmerged", "stale"] | None = "merged"
    """A stale one lists debris too. There is none where leaves have mixed orders, as it cannot list them."""
    spelling: str = "compact"
    times: str = "utc"
    unknown: Mapping[str, Any] = field(default_factory=dict)
    """Keys to add to the manifest, attributes, stamps and envelopes."""
    root_files: bool = False

    def open_object(self, members: Document) -> Document:
        """Unknown keys stand on both sides, for readers that take the first match and the last."""
        unknown = list(self.unknown.items())
        return {**dict(unknown[::2]), **members, **dict(unknown[1::2])}


def write(model: Model, encoding: Encoding) -> HiveStore:
    contents: Contents = {}
    for name, product in model.items():
        contents |= _under(name or "", _product(product, encoding))
    if encoding.root_files:
        contents |= {"README.md": b"# A store\n", "aggregation.yaml": b"fields: {}\n", "index": b"\n"}
    spell = SPELLINGS[encoding.spelling]
    return HiveStore(
        (key, item if isinstance(item, bytes) else spell(_retimed(item, encoding.times)))
        for key, item in contents.items()
    )


def _under(folder: str, contents: Mapping[str, bytes | Document]) -> Contents:
    return {join(folder, key): item for key, item in contents.items()}


def _retimed(value: Any, spelling: str, key: str = "") -> Any:
    if spelling == "utc":
        return value
    if isinstance(value, dict):
        return {name: _retimed(item, spelling, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_retimed(item, spelling, key) for item in value]
    return TIMES[spelling](datetime.fromisoformat(value)) if key in _TIME_KEYS else value


def _product(product: Product, encoding: Encoding) -> Contents:
    manifest = product.manifest
    contents: Contents = {MANIFEST_NAME: encoding.open_object(manifest_document(manifest))}
    listed = []
    for leaf, form in zip(product.leaves, cycle(encoding.leaves)):
        full = form.says_full and len(leaf.ranks) == 4 ** product.depth(leaf)
        role = OVERVIEW if leaf.overview else None
        draft = Draft(leaf.shard, leaf.ranks, leaf.window, encoding=FULL if full else BITMAP, role=role)
        contents |= _under(path_of(manifest, draft), _zarr(product, leaf, draft, form, encoding))
        if not leaf.overview and (leaf.committed or encoding.root_moc == "stale"):
            listed.append(draft)
        if form.sidecar and not leaf.overview:
            node = node_path(leaf.shard, manifest.grouping)
            contents[f"{node}/{sidecar_name(manifest, leaf.window)}"] = {"schema_version": 1}
    if encoding.root_moc and all(order_of_id(draft.shard) == manifest.shard_order for draft in listed):
        contents[COVERAGE_NAME] = moc = root_moc_document(manifest, listed)
        if encoding.root_moc == "unmerged":
            moc["ranges"] = [[shard, shard] for shard in parse_ranges(moc).shards()]
    return contents


def _zarr(product: Product, leaf: Leaf, draft: Draft, form: LeafForm, encoding: Encoding) -> Contents:
    depth = product.depth(leaf)
    contents = _cell_group(product, leaf, depth, form, encoding)
    if form.other_group and depth:
        contents |= _cell_group(product, leaf, 0, LeafForm(), encoding)
    consolidated = _consolidated(form, contents)
    stamp = stamp_document(product.manifest, draft, len(leaf.ranks))
    if not leaf.overview:
        bitmap = bitmap_of_ranks(leaf.ranks, depth)
        envelope = envelope_document(product.manifest, draft, bitmap)
        if draft.encoding == BITMAP:
            contents[COVERAGE_NAME] = payload = form.bitmap.encode(bitmap.raw)
            envelope["nbytes"] = len(payload)
            for key in ("sidecar", "nbytes", "raw_nbytes") if form.terse else ():
                del envelope[key]
        stamp["coverage"] = encoding.open_object(envelope)

    def root(**pointer: str) -> Document:
        role = {"role": draft.role} if draft.role else {}
        attributes = role | {STAMP_KEY: encoding.open_object(stamp | pointer)}
        return _GROUP | {"attributes": encoding.open_object(attributes)}

    if not leaf.committed:
        debris = DEBRIS[form.debris]
        if debris == {"attributes": {}}:
            debris = {"attributes": encoding.open_object({})}
        return contents if debris is None else contents | {METADATA_NAME: _GROUP | debris}
    contents[METADATA_NAME] = root() | consolidated
    if not form.versioned or leaf.overview:
        return contents
    contents = _under(_RUN, contents) | {METADATA_NAME: root(current=_RUN)}
    for run in _OTHER_RUNS if form.other_runs else ():
        other = replace(leaf, ranks=[(leaf.ranks[0] + 1) % 4**depth])
        stale = replace(draft, ranks=other.ranks, encoding=BITMAP)
        contents |= _under(run, _zarr(product, other, stale, LeafForm(), encoding))
    return contents


def _consolidated(form: LeafForm, contents: Contents) -> Document:
    if form.consolidated != "inline":
        return {"consolidated_metadata": None} if form.consolidated else {}
    copies = {key.rpartition("/")[0]: item for key, item in contents.items() if isinstance(item, dict)}
    return {"consolidated_metadata": {"kind": "inline", "must_understand": False, "metadata": copies}}


def _cell_group(product: Product, leaf: Leaf, depth: int, form: LeafForm, encoding: Encoding) -> Contents:
    order, length = order_of_id(leaf.shard) + depth, 4**depth
    attributes = dggs_attributes(order, product.latitude)
    attributes["dggs"] = encoding.open_object(attributes["dggs"])
    if form.other_convention:
        attributes["zarr_conventions"].insert(0, _GENERIC_CONVENTION)
    stored = leaf.ranks if form.sparse else range(length)
    words = Words(length, partial(words_of, leaf.shard, depth), stored, form.array.padding)
    heights = ArrayForm().document(length) | {"data_type": "float32", "fill_value": "NaN"}
    return {
        f"{order}/{METADATA_NAME}": _GROUP | {"attributes": encoding.open_object(attributes)},
        f"{order}/height/{METADATA_NAME}": heights,
        f"{order}/{MORTON}/{METADATA_NAME}": form.array.document(length),
        **_under(f"{order}/{MORTON}", form.array.chunks(words)),
    }
