"""For every rule, stores with just that fault, and clean near misses."""

import json
from dataclasses import replace

import zstandard

from conformance.forge.edits import DROP
from reference.mortie.exact.strings import from_decimal
from reference.mortie.hive.dggs import SPHERICAL
from reference.mortie.hive.ids import order_of_id
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.stamps import STAMP_KEY
from reference.mortie.hive.writer import Draft, under, write_store, write_zarr
from reference.mortie.hive.zstd import stored_frame
from tests.validate.hive.specimen import LOCATED, TOC, Specimen, fields_of

RAW = b"\xa4\x01"
KEY = from_decimal("411")
ROUNDED = int(float(KEY))
WGS84 = {"name": "WGS84", "semi_major_axis": 6378137, "inverse_flattening": 298.257223563}
JUNE = ["2019-06-01T00:00:00Z", "2019-06-30T00:00:00Z"]


def v1():
    return Specimen()


def yearly():
    return Specimen(2, "yearly", "2019")


def explicit(version=2):
    return Specimen(version, "explicit", "melt")


def v3():
    return Specimen(3, "monthly", "201906")


def windows(*spans):
    return [{"label": label, "start": f"1970-01-{a:02}", "end": f"1970-01-{b:02}"} for label, a, b in spans]


def products(**stores):
    return {key: data for name, store in stores.items() for key, data in under(name, store).items()}


def spherical():
    return write_store(Manifest(1, 2, 4), [Draft("411", [0], latitude=SPHERICAL)])


def plus(store, path, draft):
    """A source leaf gets the arrays of the others."""
    cells = 4 ** (store.manifest.cell_order - order_of_id(draft.shard))
    fields = {} if draft.role else fields_of(cells)
    return store | under(path, write_zarr(store.manifest, replace(draft, fields=fields)))


def box_only():
    return v1().envelope(encoding=DROP).remove("{leaf}/coverage.moc")


def ragged(rows=(2, 0, 1), words=(2, 0, 1), row_bytes=8):
    """A payload and its locations, chunked differently, with so many rows and words in their first cells."""
    store = v1().alone()
    payload = {"element": {"dtype": "float32", "shape": [-1, 2]}, "locations": "places"}
    cells = [bytes(row_bytes) * count for count in rows]
    store.ragged("digest", cells, payload, chunks=(2,))
    cells = [from_decimal("411").to_bytes(8, "little") * count for count in words]
    return store.ragged("places", cells, {"element": {"dtype": "uint64", "shape": [-1]}}, chunks=(16,))


def hashed_in_sidecar():
    store = v1()
    stamp = json.loads(store[store.key("{leaf}/zarr.json")])["attributes"][STAMP_KEY]
    return store.record(content_hashes=stamp["content_hashes"]).unhashed()


def part_of_a_word(declared):
    return v1().alone().ragged("x", [b"abc"], {}).edit("{leaf}/4/x/zarr.json", attributes=declared)


def ranges(*pairs):
    return v1().moc(ranges=[*pairs, ["-534", "-534"]])


FAULTS = {
    "5/dggs-block": {"absent": lambda: v1().edit("{leaf}/4/zarr.json", attributes={})},
    "5/grid-name": {"healpix": lambda: v1().dggs(name="healpix", indexing_scheme="morton")},
    "5/coordinate": {"cell-ids": lambda: v1().dggs(coordinate="cell_ids")},
    "5/coordinate-array": {"absent": lambda: v1().unhashed().remove("{leaf}/4/morton")},
    "5/convention-entry": {
        "other-uuid": lambda: v1().edit("{leaf}/4/zarr.json", "attributes", "zarr_conventions", 0, uuid="x"),
        "in-overview": lambda: v1().edit("{overview}/3/zarr.json", "attributes", zarr_conventions=DROP),
    },
    "5/no-kind-field": {"resolution": lambda: v1().dggs(resolution="point")},
    "5/refinement-level": {"other": lambda: v1().dggs(refinement_level=5)},
    "5/key-spelling": {
        "axis": lambda: v1().dggs(ellipsoid={"name": "WGS84", "semimajor_axis": 6378137.0}),
        "level": lambda: v1().dggs(refinement_level=DROP, refinementLevel=4),
    },
    "5/ellipsoid": {"kilometres": lambda: v1().dggs(ellipsoid=WGS84 | {"semi_major_axis": 6378.137})},
    "5/latitude-marker": {"absent": lambda: v1().dggs(latitude=DROP)},
    "5/latitude-token": {"argument": lambda: v1().dggs(latitude="authalic")},
    "5/word-type": {
        "signed": lambda: v1().edit("{leaf}/4/morton/zarr.json", data_type="int64"),
        "float-times": lambda: v1().alone().edit("{leaf}/4/seen/zarr.json", data_type="float64"),
    },
    "5/coordinate-words": {
        "prefix-13": lambda: v1().word(1, 0xD000000000000004),
        "stray-bit": lambda: v1().word(1, from_decimal("41112") | 1 << 20),
        "fill": lambda: v1().edit("{leaf}/4/morton/zarr.json", fill_value=1).remove("{leaf}/4/morton/c"),
    },
    "9/one-convention": {"one-leaf": lambda: v1().dggs(latitude=SPHERICAL)},
    "9/product-conventions": {"both": lambda: products(a=v1(), b=spherical())},
    "6/version": {"absent": lambda: v1().head(spec=DROP), "other": lambda: v1().head(spec="hive/1")},
    "6.1/manifest": {
        "absent": lambda: v1().remove("morton_hive.json"),
        "absent-in-product": lambda: products(a=v1(), b=v1().remove("morton_hive.json")),
        "cut-short": lambda: v1().put("morton_hive.json", b'{"spec'),
        "list": lambda: v1().put("morton_hive.json", b"[]"),
    },
    "6.1/manifest-orders": {
        "absurd": lambda: v1().head(cell_order=10**9),
        "inverted": lambda: v1().head(cell_order=1),
        "boolean": lambda: v1().head(shard_order=True),
    },
    "6.1/grouping-value": {"zero": lambda: v1().head(path_grouping=0)},
    "6.1/digit-path": {
        "grouped": lambda: v1().move("4/1/2", "4/12"),
        "no-such-base": lambda: v1().move("-5", "7").remove("coverage.moc"),
        "leaf-at-root": lambda: v1().move("{full}", "412.zarr").remove("coverage.moc"),
        "file-as-base": lambda: v1().put("5"),
    },
    "6.1/grouping-remainder": {"short-first": lambda: Specimen(grouping=2).move("4/12", "4/1/2")},
    "6.1/node-invariant": {
        "file": lambda: v1().put("{node}/notes.txt"),
        "folder": lambda: v1().put("4/5/notes.txt"),
        "group": lambda: v1().put("4/zarr.json"),
        "leaf-set-aside": lambda: v1().move("{leaf}", "{leaf}.bak"),
        "file-as-zarr": lambda: v1().put("{node}/old.zarr"),
    },
    "6.1/undeclared-sidecar": {
        "inputs": lambda: yearly().put("{node}/granules_2019.json"),
        "overview-stats": lambda: v1().put("4/1/all.stats.json"),
        "roll-up": lambda: v3().put("4/moc.rollup.json"),
    },
    "6.1/orphan-sidecar": {
        "year-lost": lambda: yearly().record("stats_2020.json", success=True),
        "shard-map": lambda: yearly().record("shardmap_2020.json"),
        "in-v3": lambda: v3().record("201907.stats.json"),
        "leaf-lost": lambda: v1().record().remove("{leaf}").remove("coverage.moc"),
    },
    "6.1/sidecar-agrees": {
        "cut-short": lambda: v1().put("{node}/stats.json", b'{"shard_key'),
        "chunk-lost": lambda: hashed_in_sidecar().remove("{leaf}/4/seen/c/0"),
        "array-lost": lambda: hashed_in_sidecar().remove("{leaf}/4/seen"),
        "cells": lambda: v1().record(cells_with_data=5),
        "window": lambda: yearly().record("stats_2019.json", window="2020"),
        "hashes": lambda: v1().record(content_hashes={"combined": "0" * 64}),
    },
    "6.1/stored-shard-key": {
        "rounded": lambda: v1().record(shard_key=ROUNDED),
        "float": lambda: yearly().record("stats_2019.json", shard_key=float(KEY)),
        "neighbour": lambda: v1().record(shard_key="412"),
        "in-shard-map": lambda: v1().record("shardmap.json", shard_keys=[ROUNDED]),
        "in-stamp": lambda: v1().stamp(shard_key=ROUNDED),
    },
    "6.1/same-arrays": {
        "one-more": lambda: v1().move("{leaf}/4/seen", "{leaf}/4/new", keep=True),
        "one-fewer": lambda: v1().unhashed().remove("{leaf}/4/seen"),
        "other-type": lambda: v1().edit("{leaf}/4/count/zarr.json", data_type="uint32"),
    },
    "6.1/same-recipe": {
        "not-the-manifest's": lambda: v1().head(semantic_hash="a" * 64).record(semantic_hash="b" * 64),
        "not-another-leaf's": lambda: v1().stamp(of="full", semantic_hash="a").record(semantic_hash="b"),
    },
    "6.1/system-file": {
        "mac": lambda: v1().put("4/.DS_Store"),
        "windows": lambda: v1().put("4/1/Thumbs.db"),
        "folder": lambda: v1().put("4/__MACOSX/._1"),
    },
    "6.1/stray-data": {
        "base-renamed": lambda: v1().move("4", "4_old").remove("coverage.moc"),
        "manifest-over-products": lambda: products(a=v1()) | write_store(Manifest(1, 2, 4), []),
        "copy-named-as-a-year": lambda: v1() | products(**{"2024": v1()}),
        "nested-product": lambda: products(**{"a": v1(), "b/c": v1()}),
    },
    "6.1/finite-json": {
        "array": lambda: v1().edit("{leaf}/4/count/zarr.json", "attributes", missing_value=float("nan")),
        "leaf": lambda: v1().edit("{leaf}/zarr.json", "attributes", limit=float("inf")),
        "version": lambda: v1().edit("{versioned}/run-a-1/zarr.json", "attributes", limit=float("inf")),
    },
    "6.1/consolidated-metadata": {
        "other-type": lambda: (
            v1()
            .consolidated()
            .edit("{leaf}/zarr.json", "consolidated_metadata", "metadata", "4/seen", data_type="float64")
        ),
        "array-added": lambda: v1().alone().consolidated().move("{leaf}/4/seen", "{leaf}/4/new", keep=True),
        "array-lost": lambda: v1().alone().consolidated().unhashed().remove("{leaf}/4/seen"),
    },
    "6.1/ragged-rows": {
        "part-of-a-row": lambda: ragged(row_bytes=7),
        "word-lost": lambda: ragged(words=(1, 0, 1)),
        "word-in-another-cell": lambda: ragged(words=(2, 1, 0)),
        "chunk-lost": lambda: ragged().remove("{leaf}/4/digest/c/1"),
    },
    "6.1/root-extra": {"recipe": lambda: v1().put("aggregation.yaml")},
    "6.1/mixed-orders": {
        "coarser": lambda: plus(v1(), "2/1/21.zarr", Draft("21", [63])),
        "below-a-leaf": lambda: plus(v1(), "4/1/1/2/4112.zarr", Draft("4112", [3])),
        "coarser-in-v3": lambda: plus(Specimen(3), "2/all.zarr", Draft("2", [3])),
    },
    "6.1/debris": {
        "unstamped": lambda: plus(v1(), "4/1/3/413.zarr", Draft("413", [0], stamped=False)),
        "no-metadata": lambda: v1().put("4/1/3/junk.zarr/4/count/c/0"),
    },
    "6.1/stamp-complete": {"false": lambda: v1().stamp(complete=False)},
    "6.1/stamp-fields": {
        "count-as-text": lambda: v1().stamp(cells_with_data="4"),
        "no-window": lambda: yearly().stamp(window=DROP),
        "other-version": lambda: v1().stamp(spec="morton-hive/2"),
    },
    "6.1/current-version": {
        "missing": lambda: v1().stamp(of="versioned", current="run-b-1"),
        "dropped": lambda: v1().stamp(of="versioned", current=DROP),
        "escapes": lambda: v1().stamp(of="versioned", current="run-a-1/../.."),
        "unstamped": lambda: v1().edit("{versioned}/run-a-1/zarr.json", attributes={}),
    },
    "6.1/version-stamp": {"differs": lambda: v1().stamp(of="versioned", granule_count=2)},
    "6.1/overview-role": {
        "absent": lambda: v1().edit("{overview}/zarr.json", "attributes", role=DROP),
        "absent-in-v3": lambda: v3().edit("{overview}/zarr.json", "attributes", role=DROP),
        "column-as-source": lambda: v1().remove("{leaf}").move("{column}", "{leaf}"),
        "on-a-source": lambda: v1().edit("{leaf}/zarr.json", "attributes", role="overview"),
    },
    "6.1/ancestor-column": {
        "staged": lambda: plus(v1(), "4/all.pyramid.zarr", Draft("4", [0], role="column"))
    },
    "6.1/overview-place": {
        "name": lambda: v1().move("{overview}", "4/1/41.zarr"),
        "provenance": lambda: v1().edit("{overview}/zarr.json", "attributes", zagg_overview={"node": "42"}),
    },
    "6.1/zarr-metadata": {
        "root-cut-short": lambda: v1().put("{leaf}/zarr.json", b'{"attributes": {'),
        "root-v2": lambda: v1().edit("{leaf}/zarr.json", zarr_format=2),
        "group-lost": lambda: v1().remove("{leaf}/4/zarr.json"),
        "array-lost": lambda: v1().remove("{leaf}/4/count/zarr.json"),
        "array-cut-short": lambda: v1().put("{leaf}/4/morton/zarr.json", b"{"),
        "no-such-type": lambda: v1().edit("{leaf}/4/count/zarr.json", data_type="int33"),
        "array-v2": lambda: v1().put("{leaf}/4/old/.zarray"),
        "no-codecs": lambda: v1().edit("{leaf}/4/count/zarr.json", codecs=[]),
        "version-v2": lambda: v1().edit("{versioned}/run-a-1/zarr.json", zarr_format=2),
        "no-such-node": lambda: v1().edit("{leaf}/4/count/zarr.json", node_type="table"),
        "group-attributes": lambda: (
            v1()
            .move("{leaf}/4/zarr.json", "{leaf}/x/zarr.json", keep=True)
            .edit("{leaf}/x/zarr.json", attributes=[])
        ),
        "array-attributes": lambda: v1().edit("{leaf}/4/count/zarr.json", attributes=[]),
        "no-fill-value": lambda: v1().edit("{leaf}/4/count/zarr.json", fill_value=DROP),
        "dimensions-as-text": lambda: v1().edit("{leaf}/4/count/zarr.json", dimension_names="c"),
    },
    "6.1/chunks-readable": {
        "cut-short": lambda: v1().put("{leaf}/4/count/c/0", bytes(60)),
        "other-keys": lambda: v1().move("{leaf}/4/seen/c/0", "{leaf}/4/seen/c.0"),
        "in-column": lambda: v1().put("{column}/4/morton/c/0", b""),
        "file-for-a-folder": lambda: v1().move("{leaf}/4/seen/c/0", "{leaf}/4/seen/c"),
    },
    "6.1/cell-group": {
        "renamed": lambda: v1().move("{leaf}/4", "{leaf}/5"),
        "no-arrays": lambda: v1().remove("{leaf}/4"),
        "overview": lambda: v1().remove("{overview}/3"),
        "coarser-than-its-node": lambda: (
            v1()
            .move("{overview}/3", "{overview}/0")
            .edit("{overview}/0/zarr.json", "attributes", "dggs", refinement_level=0)
            .stamp(of="overview", content_hashes=DROP)
        ),
    },
    "6.1/cell-axis": {
        "shorter": lambda: v1().resized(15, "seen"),
        "other-dimension": lambda: (
            v1()
            .resized(15, "seen")
            .edit("{leaf}/4/seen/zarr.json", dimension_names=["time"])
            .edit("{leaf}/4/where/zarr.json", dimension_names=["time"])
        ),
    },
    "6.1/dense-axis": {"compact": lambda: v1().resized(6, "morton", "count", "seen", "where")},
    "6.1/words-in-shard": {
        "neighbour": lambda: v1().word(1, from_decimal("41212")),
        "ancestor": lambda: v1().word(1, from_decimal("41")),
    },
    "6.1/words-in-place": {
        "other-rank": lambda: v1().word(1, from_decimal("41113")),
        "coarser": lambda: v1().word(1, from_decimal("4111")),
        "zero-where-occupied": lambda: v1().word(2, 0),
        "chunk-lost": lambda: v1().remove("{leaf}/4/morton/c/0"),
    },
    "6.1/location-words": {
        "placeholder": lambda: v1().word(3, 7, "where"),
        "sibling-lost": lambda: v1().edit(
            "{leaf}/4/count/zarr.json", "attributes", ragged={"locations": "x"}
        ),
        "part-of-a-word": lambda: part_of_a_word(LOCATED),
    },
    "6.1/toc-words": {
        "empty-envelope": lambda: v1().word(3, 2 << 32 | 1, "seen"),
        "zero-coordinate": lambda: v1().edit(
            "{leaf}/4/seen/zarr.json", "attributes", "temporal", shape="coordinate"
        ),
        "in-root-moc": lambda: v1().moc(temporal={"spec": "zagg-coverage-toc/1", "shards": {"411": 1}}),
        "part-of-a-word": lambda: part_of_a_word(TOC),
        "sibling-lost": lambda: v1().edit("{leaf}/4/count/zarr.json", "attributes", ragged={}, times="x"),
    },
    "6.1/content-hashes": {
        "value": lambda: v1().put("{leaf}/4/seen/c/0", bytes(128)),
        "array-lost": lambda: v1().remove("{leaf}/4/seen"),
        "counts-lost": lambda: v1().remove("{leaf}/4/count/c/0"),
        "morton-lost": lambda: v1().remove("{leaf}/4/morton"),
        "combined": lambda: v1().stamp("content_hashes", combined="0" * 64),
        "list": lambda: v1().stamp("content_hashes", arrays=[]),
    },
    "6.2/leaf-name": {
        "windowed": lambda: v1().move("{leaf}", "{node}/411_2019.zarr"),
        "of-v3": lambda: v1().move("{leaf}", "{node}/all.zarr"),
    },
    "6.2/leaf-path": {
        "moved": lambda: v1().move("{leaf}", "4/1/3/411.zarr"),
        "renamed": lambda: yearly().move("{leaf}", "{node}/413_2019.zarr"),
    },
    "6.3/temporal-block": {
        "absent": lambda: yearly().head(temporal=DROP),
        "no-epoch": lambda: yearly().head("temporal", epoch=DROP),
    },
    "6.3/temporal-values": {"units": lambda: yearly().head("temporal", units="fortnights")},
    "6.3/no-temporal-in-v1": {"present": lambda: v1().head(temporal={"schedule": "yearly"})},
    "6.3/schedule": {"weekly": lambda: yearly().head("temporal", schedule="weekly")},
    "6.3/quarterly-reserved": {"used": lambda: Specimen(2, "quarterly", "2019Q3")},
    "6.3/leaf-name": {"no-id": lambda: yearly().move("{leaf}", "{node}/x_2019.zarr")},
    "6.3/no-mixing": {
        "bare": lambda: yearly().move("{leaf}", "{node}/411.zarr"),
        "windowed": lambda: Specimen(2).move("{leaf}", "{node}/411_2019.zarr"),
        "all-in-v3": lambda: v3().move("{leaf}", "{node}/all.zarr"),
    },
    "6.3/one-leaf": {
        "copy": lambda: v1().move("{leaf}", "4/1/3/411.zarr", keep=True),
        "copy-in-v3": lambda: v3().move("{leaf}", "4/1/3/201906.zarr", keep=True),
    },
    "6.3/label-grammar": {
        "monthly": lambda: yearly().move("{leaf}", "{node}/411_201906.zarr"),
        "month-13": lambda: v3().move("{leaf}", "{node}/201913.zarr"),
        "declared": lambda: explicit().head("temporal", windows=windows(("me_lt", 1, 2))),
    },
    "6.3/explicit-windows": {
        "twice": lambda: explicit().head("temporal", windows=windows(("melt", 1, 2), ("melt", 2, 3))),
        "empty": lambda: explicit().head("temporal", windows=windows(("melt", 1, 1))),
    },
    "6.3/declared-label": {"unknown": lambda: explicit().move("{leaf}", "{node}/411_thaw.zarr")},
    "6.3/windows-disjoint": {
        "overlap": lambda: explicit().head("temporal", windows=windows(("melt", 1, 3), ("b", 2, 4)))
    },
    "6.3/all-label": {
        "v2": lambda: explicit().head("temporal", windows=windows(("melt", 1, 2), ("all", 2, 3)))
    },
    "6.3/stamp-window": {
        "other": lambda: yearly().stamp(window="2020"),
        "bare": lambda: v1().stamp(window="2019"),
    },
    "6.3/time-range": {
        "late": lambda: yearly().stamp(time_range=["2019-06-01", "2020-01-01T00:00:02"]),
        "early-by-zone": lambda: yearly().stamp(time_range=["2019-01-01T00:00:00+01:00", "2019-06-01"]),
        "inverted": lambda: yearly().stamp(time_range=JUNE[::-1]),
    },
    "6.3/sidecar-name": {
        "bare": lambda: yearly().put("{node}/stats.json"),
        "windowed": lambda: v1().put("{node}/stats_2019.json"),
    },
    "6.4/leaf-name": {
        "of-v2": lambda: v3().move("{leaf}", "{node}/411_201906.zarr"),
        "of-v1": lambda: Specimen(3).move("{leaf}", "{node}/411.zarr"),
    },
    "6.4/sidecar-name": {"of-v2": lambda: v3().put("{node}/stats_201906.json")},
    "6.4/reserved-all": {"declared": lambda: explicit(3).head("temporal", windows=windows(("all", 1, 2)))},
    "6.4/shard-key": {
        "moved": lambda: v3().move("{leaf}", "4/1/3/201906.zarr"),
        "rounded-in-sidecar": lambda: v3().record("201906.stats.json", shard_key=ROUNDED),
        "rounded": lambda: v3().stamp(shard_key=float(from_decimal("411"))),
    },
    "6.4/shard-key-recorded": {"absent": lambda: v3().stamp(shard_key=DROP)},
    "6.5/product-name": {"upper-case": lambda: products(a=v1(), ATL06=v1())},
    "6.5/base-exclusion": {"base": lambda: products(**{"-5": v1()})},
    "6.5/not-a-product": {"scratch": lambda: products(a=v1(), scratch={"notes.json": b"{}"})},
    "6.6/no-points-in-paths": {"marked": lambda: v1().move("{leaf}", "{node}/411p.zarr")},
    "7/encoding": {"ranges": lambda: v1().envelope(encoding="ranges")},
    "7/encoding-present": {"box-only": box_only},
    "7.1/envelope": {"absent": lambda: v1().stamp(coverage=DROP), "spec": lambda: v1().envelope(spec="moc")},
    "7.1/cell-order": {
        "other": lambda: v1().envelope(cell_order=5),
        "in-manifest": lambda: v1().head(cell_order=5),
        "absurd": lambda: v1().envelope(cell_order=2**60),
    },
    "7.1/box-slots": {
        "unpadded": lambda: v1().envelope(box=["4111", "41122", "41144"]),
        "number": lambda: v1().envelope(box=[411, None, None, None]),
    },
    "7.1/box-members": {
        "foreign": lambda: v1().envelope(box=["412", None, None, None]),
        "overlap": lambda: v1().envelope(box=["411", "4111", None, None]),
        "too-fine": lambda: v1().envelope(box=["4111", "41122", "41144", "411311"]),
    },
    "7.1/box-covers": {
        "member-lost": lambda: v1().envelope(box=["4111", "41122", None, None]),
        "full": lambda: v1().envelope(of="full", box=["4121", None, None, None]),
        "bits-reversed": lambda: v1().uncounted().bitmap(b"\x25\x80"),
    },
    "7.1/box-canonical": {
        "loose": lambda: v1().envelope(box=["411", None, None, None]),
        "null-first": lambda: v1().envelope(box=[None, "4111", "41122", "41144"]),
    },
    "7.1/full": {
        "by-arrays": lambda: box_only().envelope(encoding="full", box=["411", None, None, None]),
        "by-stamp": lambda: v1().stamp(of="full", cells_with_data=15),
    },
    "7.1/full-has-no-bitmap": {
        "both": lambda: v1().put("{full}/coverage.moc", stored_frame(b"\xff\xff")),
        "relabelled": lambda: v1().envelope(encoding="full"),
    },
    "7.2/cell-count": {
        "stamp": lambda: v1().stamp(cells_with_data=5),
        "inverted": lambda: v1().uncounted().bitmap(b"\x5b\xfe"),
    },
    "7.2/bitmap-present": {"lost": lambda: v1().remove("{leaf}/coverage.moc")},
    "7.2/zstd-stream": {
        "raw": lambda: v1().bitmap(stored=RAW),
        "no-checksum": lambda: v1().bitmap(
            stored=zstandard.ZstdCompressor(write_checksum=True).compress(RAW)[:-4]
        ),
        "trailing": lambda: v1().bitmap(stored=stored_frame(RAW) + b"\0"),
    },
    "7.2/bitmap-size": {"short": lambda: v1().bitmap(RAW[:1]), "long": lambda: v1().bitmap(RAW + b"\0")},
    "7.2/exact-occupancy": {
        "inverted": lambda: v1().bitmap(b"\x5b\xfe"),
        "one-bit-moved": lambda: v1().bitmap(b"\xc4\x01"),
    },
    "7.2/spare-bits": {"set": lambda: Specimen(cell_order=3).bitmap(b"\xa1")},
    "7.2/sidecar-fields": {"size": lambda: v1().envelope(nbytes=1)},
    "7.3/required-keys": {
        **{
            f"no-{key}": lambda key=key: v1().moc(**{key: DROP})
            for key in ("spec", "encoding", "order", "ranges")
        },
        "a-bitmap": lambda: v1().put("coverage.moc", stored_frame(RAW)),
    },
    "7.3/shard-order": {"coarser": lambda: v1().moc(order=1, ranges=[["41", "41"], ["-53", "-53"]])},
    "7.3/range-run": {"triple": lambda: ranges(["411", "412", "412"])},
    "7.3/endpoint-string": {"number": lambda: ranges([411, 412]), "digit-5": lambda: ranges(["411", "415"])},
    "7.3/endpoint-order": {"finer": lambda: ranges(["411", "4121"])},
    "7.3/one-base-cell": {"across": lambda: ranges(["411", "511"])},
    "7.3/first-not-after-last": {"inverted": lambda: ranges(["412", "411"])},
    "7.3/ranges-ascend": {
        "as-text": lambda: v1().moc(ranges=[["-534", "-534"], ["411", "412"]]),
        "overlap": lambda: ranges(["411", "412"], ["412", "412"]),
    },
    "7.3/carrier-fields": {
        "narrow": lambda: yearly().moc(time_range=JUNE),
        "inverted": lambda: yearly().moc(time_range=JUNE[::-1]),
    },
    "7.3/lists-every-shard": {"one": lambda: ranges(["411", "411"]), "all": lambda: v1().moc(ranges=[])},
    "7.3/stale-shard": {
        "leaf-lost": lambda: v1().remove("{full}"),
        "base-lost": lambda: v1().remove("4"),
        "wide": lambda: ranges(["411", "444"]),
    },
}

CLEAN = {
    "v1": v1,
    "v2-unwindowed": lambda: Specimen(2),
    "v2-yearly": yearly,
    "v2-daily": lambda: Specimen(2, "daily", "20200229"),
    "v2-explicit": explicit,
    "v2-label-like-an-id": lambda: Specimen(2, "yearly", "2112"),
    "v3-unwindowed": lambda: Specimen(3),
    "v3-no-temporal-block": lambda: Specimen(3).head(temporal=DROP),
    "v3-monthly": v3,
    "v3-explicit": lambda: explicit(3),
    "v3-key-as-word": lambda: v3().stamp(shard_key=from_decimal("411")),
    "v3-key-in-sidecar": lambda: (
        v3()
        .stamp(shard_key=DROP)
        .put("{node}/201906.stats.json", json.dumps({"shard_key": from_decimal("411")}).encode())
    ),
    "full-record": lambda: (
        v1()
        .head(semantic_hash="a" * 64)
        .record(shard_key=KEY, semantic_hash="a" * 64, cells_with_data=4, window=None)
        .record("shardmap.json", shard_keys=[KEY])
    ),
    "hashes-in-sidecar": hashed_in_sidecar,
    "record-of-a-failed-run": lambda: yearly().record("stats_2020.json", success=False),
    "ellipsoid": lambda: v1().dggs(ellipsoid=WGS84),
    "count-of-some-observations": lambda: v1().counted([2, 5]).counted([3], of="full"),
    "grouping-2": lambda: Specimen(grouping=2),
    "grouping-3": lambda: Specimen(grouping=3),
    "grouping-by-default": lambda: v1().head(path_grouping=DROP),
    "depth-0": lambda: Specimen(cell_order=2),
    "depth-1": lambda: Specimen(cell_order=3),
    "order-0": lambda: write_store(Manifest(1, 0, 1), [Draft("6", [1]), Draft("-1", [2])]),
    "order-28": lambda: write_store(Manifest(1, 26, 28), [Draft("-6" + "4" * 26, [1, 15])]),
    "order-29": lambda: write_store(Manifest(1, 27, 29, 4), [Draft("-6" + "4" * 27, [1, 15])]),
    "no-leaves": lambda: write_store(Manifest(1, 2, 4), []),
    "empty-leaf": lambda: write_store(Manifest(1, 2, 4), [Draft("411", [])]),
    "spherical": spherical,
    "products": lambda: products(**{"7": v1(), "all": yearly(), "-": v3(), "11": v1()}),
    "no-root-moc": lambda: v1().remove("coverage.moc"),
    "unmerged-ranges": lambda: ranges(["411", "411"], ["412", "412"]),
    "all-ones-bitmap": lambda: write_store(Manifest(1, 2, 4), [Draft("411", range(16))]),
    "bitmap-without-size": lambda: v1().bitmap(stored=stored_frame(RAW, state_size=False)),
    "bitmap-in-two-frames": lambda: v1().bitmap(
        stored=stored_frame(RAW[:1]) + zstandard.compress(RAW[1:], 19)
    ),
    "zero-where-empty": lambda: v1().word(1, 0),
    "ragged": ragged,
    "consolidated": lambda: v1().consolidated(),
    "no-count-array": lambda: v1().uncounted(),
    "unknown-keys": lambda: v1().head(new=1).stamp(new=1).envelope(new=1).dggs(new=1).moc(new=1),
    "declared-sidecars": lambda: yearly().put("{node}/stats_2019.json").put("{node}/shardmap_2019.json"),
    "files-inside-a-leaf": lambda: v1().put("{leaf}/temporal.toc").put("{leaf}/4/count/c/.DS_Store"),
    "abandoned-version": lambda: (
        v1().put("{versioned}/run-b-2/4/count/c/0").put("{leaf}/run-c-1/zarr.json", b"{")
    ),
    "all-time-overview": lambda: plus(yearly(), "4/all.zarr", Draft("4", [0], role="overview")),
    "leap-second-at-the-edge": lambda: (
        yearly().stamp(time_range=["2018-12-31T23:59:59Z", "2020-01-01"]).moc(time_range=DROP)
    ),
    "adjacent-windows": lambda: explicit().head("temporal", windows=windows(("melt", 1, 2), ("b", 2, 3))),
}
