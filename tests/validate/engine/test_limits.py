"""Under a 2 GB cap, hostile data gets a clear finding or refusal from the command, at little cost."""

import json
import os
import resource
import subprocess
import sys

import pytest

from conformance.forge.stt.edits import each_entry
from conformance.forge.stt.sealing import Edits, seal, unseal
from reference.files import read_folder, write_folder
from reference.storage import MemoryStore
from reference.stt.bundle import pack_bundle
from reference.stt.exact.varint import encode_unsigned
from reference.zstd import raw_frame
from tests.installing import ROOT
from tests.validate.hive.faults import v1

GIB = 1 << 30
BOMB = 4 * GIB - 1
SOUND = read_folder(ROOT / "tests/upstream/data/points")
PACK = next(key for key in SOUND if key.endswith(".sttp"))


def stt(**edits):
    return lambda path: write_folder(path, seal(unseal(SOUND), Edits(**edits)))


def manifest(text):
    return lambda path: write_folder(path, {**SOUND, "manifest.json": text})


def hive(change):
    return lambda path: write_folder(path, change(v1()))


def in_place_of_a_pack(make):
    def build(path):
        write_folder(path, SOUND)
        (path / PACK).rename(path.parent / "outside")
        make(path / PACK)

    return build


def bundle_with_a_climbing_key(path):
    bundle = pack_bundle(MemoryStore(SOUND))
    path.write_bytes(bundle.replace(b'"packs/', b'"../../'))


HOSTILE = {
    "forged-count": (stt(codec=lambda codec: codec[:1] + encode_unsigned(2**60) + codec[2:]), "stt/"),
    "tile-bomb-with-a-size": (stt(blob=lambda _: raw_frame(b"", BOMB, BOMB)), "stt/"),
    "tile-bomb-without": (stt(blob=lambda _: raw_frame(b"", BOMB)), "stt/"),
    "tile-bomb-that-its-entry-declares": (
        stt(blob=lambda _: raw_frame(b"", BOMB), entries=each_entry(uncompressed_size=BOMB)),
        "--limit stt-tile-bytes",
    ),
    "directory-bomb-with-a-size": (
        stt(leaf=lambda _: raw_frame(b"", BOMB, BOMB)),
        "stt/11/directory-bounded",
    ),
    "directory-bomb-without": (stt(leaf=lambda _: raw_frame(b"", BOMB)), "stt/11/directory-bounded"),
    "bitmap-bomb": (hive(lambda store: store.bitmap(stored=raw_frame(b"", BOMB))), "mortie/7.2/bitmap-size"),
    "deep-json": (manifest(b"[" * 100_000 + b"]" * 100_000), "--limit json-depth"),
    "huge-integer": (manifest(b'{"formatVersion": ' + b"9" * 1_000_000 + b"}"), "--limit json-digits"),
    "absurd-cell-order": (hive(lambda store: store.head(cell_order=10**9)), "cell_order"),
    "bundle-key-with-dots": (bundle_with_a_climbing_key, "../"),
    "link-that-leaves": (in_place_of_a_pack(lambda pack: pack.symlink_to("../../outside")), "--follow-links"),
    "named-pipe": (in_place_of_a_pack(os.mkfifo), "not a regular file"),
}


def validate_capped(path):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2 * GIB, 2 * GIB))

    report = path.with_name("report.json")
    command = [sys.executable, "-m", "conformance", "validate", path, "--report", report]
    result = subprocess.run(command, preexec_fn=cap, capture_output=True, text=True, timeout=120, check=False)
    return result.returncode, result.stdout + result.stderr, json.loads(report.read_bytes())


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_data(tmp_path, name):
    build, words = HOSTILE[name]
    path = tmp_path / ("data.sttb" if "bundle" in name else "data")
    build(path)
    status, output, report = validate_capped(path)
    assert status == (2 if words.startswith("--") else 1), output
    assert words in output
    assert not any(sign in output for sign in ("Traceback", "MemoryError", "worker")), output
    assert report["verdict"] != "pass"


@pytest.mark.parametrize("build", [stt(), hive(lambda store: store)], ids=["stt", "hive"])
def test_their_sound_twins_pass_under_the_same_cap(tmp_path, build):
    build(tmp_path / "data")
    status, output, _ = validate_capped(tmp_path / "data")
    assert status == 0, output
