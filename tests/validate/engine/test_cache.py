"""With `--cache` the report is that of a full run, whatever has happened to the data or to the cache."""

import gzip
import json
import os
import random
import time

import pytest

from conformance import CannotRun, validate_dataset
from conformance.progress import Silent
from conformance.suite.stt.specimens.bundles import Bundle
from conformance.validate.engine import cache_file, plain
from conformance.validate.engine.driver import drive
from conformance.validate.engine.plan import Options
from conformance.validate.engine.reporting import report_of
from conformance.validate.engine.request import Request, Result
from reference import storage
from reference.files import read_folder, write_folder
from reference.mortie.hive.ids import id_of_nested
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.writer import Draft, write_store
from reference.stt.constants import GeometryKind
from reference.stt.features import Feature, Layer
from reference.stt.writer import WriteOptions, group_into_tiles, write_dataset
from tests.installing import ROOT
from tests.validate.hive import faults as hive_faults
from tests.validate.stt import faults as stt_faults

DATA = ROOT / "tests/upstream/data"
HOUR = 3_600_000


@pytest.fixture(autouse=True)
def no_wait_for_the_clock(monkeypatch):
    """Safe here, as a whole validation lies between two writes of a file. The tool is hashed only once."""
    monkeypatch.setattr(storage, "_FINE_TICK_NS", 0)
    monkeypatch.setattr(cache_file, "_ingredients", list)


def run(location, cache=None, **fields):
    """The report, and how many units of how many were reused."""
    request, result = Request(str(location), jobs=1, cache=cache, **fields), Result()
    drive(request, result, Silent())
    share = result.facts.pop("units_reused", None), result.facts.pop("units", None)
    return report_of(request, result, strict=False), share


def become(folder, objects):
    """Change only the files that differ, in place, and put their modification times back."""
    before = read_folder(folder) if folder.exists() else {}
    for key in before.keys() - objects.keys():
        (folder / key).unlink()
    for path in sorted(folder.rglob("*"), reverse=True):
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()
    for key, data in objects.items():
        if before.get(key) != data:
            path = folder / key
            path.parent.mkdir(parents=True, exist_ok=True)
            old = path.stat() if key in before else None
            while path.write_bytes(data) is not None and old:
                os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))
                if path.stat().st_ctime_ns != old.st_ctime_ns:
                    break


def hive(*shards):
    return write_store(Manifest(1, 4, 6), [Draft(id_of_nested(each, 4), [1, 5]) for each in shards])


def stt(hours, **options):
    """Each hour widens the bounds, and puts entries among the old ones."""
    ships = tuple(
        Feature(h, h * HOUR, h * HOUR + 5, (4.0 + h, 52.0), {"knots": h + 0.5}) for h in range(hours)
    )
    tiles = group_into_tiles(Layer("ships", GeometryKind.POINT, ships), zooms=[0, 5], bucket_ms=HOUR)
    return write_dataset(tiles, WriteOptions(blob_order="time-major", pack_bytes=1, **options))


def test_no_fault_of_any_rule_hides_behind_the_cache(tmp_path):
    """Each damaged dataset takes the place of the one before it, which is nearly the same."""
    hives = [dict(next(iter(stores.values()))()) for stores in hive_faults.FAULTS.values()]
    recipes = {each.requirement: each.dataset for each in stt_faults.FAULTS}.values()
    stts = [each.files for each in recipes if not isinstance(each, Bundle)]
    for name, sound, damaged in (
        ("hive", dict(hive_faults.v1()), hives),
        ("stt", stt_faults.PLAIN.files, stts),
    ):
        folder, cache, reused = tmp_path / name, tmp_path / "cache", 0
        become(folder, sound)
        run(folder, cache)
        for objects in damaged:
            become(folder, objects)
            report, share = run(folder, cache)
            assert report == run(folder)[0]
            reused += share[0] or 0
        assert reused > 3


def flipped(data):
    at = random.Random(len(data)).randrange(len(data))
    return data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :]


@pytest.mark.parametrize("objects", [hive(7), stt(1)], ids=["hive", "stt"])
@pytest.mark.parametrize("damage", [flipped, lambda data: data[:-1], None], ids=["flipped", "cut", "lost"])
def test_no_damage_to_any_object_hides_behind_the_cache(tmp_path, objects, damage):
    folder, cache, noticed = tmp_path / "data", tmp_path / "cache", 0
    for key in objects:
        become(folder, objects)
        sound = run(folder, cache)[0]
        rest = {other: data for other, data in objects.items() if other != key}
        become(folder, rest | ({key: damage(objects[key])} if damage else {}))
        report = run(folder, cache)[0]
        assert report == run(folder)[0], key
        noticed += report != sound
    assert noticed >= 3


@pytest.mark.parametrize("name", ["points-lod", "points-packs", "points-h3", "plots", "points-paged.sttb"])
def test_real_data_is_reused_whole(tmp_path, name):
    first, (_, units) = run(DATA / name, tmp_path)
    assert run(DATA / name, tmp_path) == (first, (units, units)) and first == run(DATA / name)[0]


def test_real_stores_are_reused_whole(tmp_path, corpus):
    for name in ("overview_hive", "zagg061_kitchen_sink", "zagg061_windowed", "zagg061_versioned"):
        first, (_, units) = run(folder := corpus / "hive" / name, tmp_path)
        assert run(folder, tmp_path) == (first, (units, units)) and first == run(folder)[0]


@pytest.mark.parametrize(
    ("before", "after", "share"),
    [(hive(*range(1, 140, 2)), hive(0, 50, 100, *range(1, 140, 2)), (3, 4)), (stt(5), stt(6), (10, 12))],
    ids=["hive", "stt"],
)
def test_only_what_was_appended_is_read(tmp_path, before, after, share):
    become(folder := tmp_path / "data", before)
    run(folder, tmp_path / "cache")
    become(folder, after)
    assert run(folder, tmp_path / "cache") == (run(folder)[0], share)


@pytest.mark.parametrize("change", ["bounds", "templates"])
def test_a_manifest_that_allows_less_is_held_against_unchanged_packs(tmp_path, change):
    become(folder := tmp_path / "data", objects := stt(3))
    assert run(folder, tmp_path / "cache")[0]["verdict"] == "pass"
    manifest = json.loads(objects["manifest.json"])
    if change == "bounds":
        manifest["metadata"]["bounds"]["max_lon"] = 4.5
    else:
        del manifest["schemas"][0]
    become(folder, objects | {"manifest.json": json.dumps(manifest).encode()})
    report = run(folder, tmp_path / "cache")[0]
    assert report["verdict"] == "fail" and report == run(folder)[0]


@pytest.mark.parametrize(
    "spoil",
    [
        flipped,
        lambda data: data[:-4],
        lambda data: b"",
        lambda data: gzip.compress(b"[]\n7\n"),
        lambda data: gzip.compress(gzip.decompress(data).replace(b'"tool": "', b'"tool": "0')),
        lambda data: gzip.compress(gzip.decompress(data).replace(b'"Summary"', b'"Path"')),
    ],
)
def test_a_damaged_or_old_cache_is_ignored_and_replaced(tmp_path, spoil):
    write_folder(folder := tmp_path / "data", hive(1))
    first = run(folder, cache := tmp_path / "cache")
    (file,) = cache.iterdir()
    file.write_bytes(spoil(file.read_bytes()))
    assert run(folder, cache) == first and run(folder, cache)[1] == (1, 1)


def test_other_options_reuse_nothing(tmp_path):
    write_folder(folder := tmp_path / "data", hive(1))
    for fields in ({"options": Options(shallow=True)}, {}, {"limits": {"hive-chunk-bytes": 1}}):
        assert run(folder, tmp_path / "cache", **fields)[1] == (0, 1)


def test_a_file_that_has_just_changed_has_no_identity(tmp_path, monkeypatch):
    (tmp_path / "a").touch()
    monkeypatch.setattr(storage, "_FINE_TICK_NS", 5)
    changed, store = (tmp_path / "a").stat().st_ctime_ns, storage.LocalStore(tmp_path)
    for later, has_one in ((1, False), (10**10, True)):
        monkeypatch.setattr(time, "time_ns", lambda later=later: changed + later)
        assert bool(store.identity("a")) == has_one


@pytest.mark.parametrize("named", ['"pathlib","Path"', '"conformance.validate.engine.child","Child","os"'])
def test_the_cache_can_name_no_code_to_run(named):
    with pytest.raises(plain.NotPlain):
        plain.from_text(f'["object",{named}]')


def test_workers_fill_the_cache_and_the_command_reads_it(tmp_path, cli):
    run(DATA / "points-packs", tmp_path / "in-workers", isolated=True)
    reused, units = run(DATA / "points-packs", tmp_path / "in-workers")[1]
    assert reused == units > 0
    validate_dataset(DATA / "points-packs", cache=tmp_path / "cache")
    assert f"units reused: {units}" in cli("validate", DATA / "points-packs", "--cache", "cache").stdout
    with pytest.raises(CannotRun, match="only read"):
        validate_dataset(tmp_path, cache=tmp_path / "cache")
