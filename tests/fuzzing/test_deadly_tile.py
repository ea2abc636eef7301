"""A dataset's bytes reach native code. If they kill the process, the report still names the tile."""

import json

from reference.files import write_folder
from reference.stt.constants import GeometryKind
from reference.stt.features import Feature, Layer, Tile
from reference.stt.writer import WriteOptions, write_dataset

# Every Python process of the validation runs this first.
FAULTY_ARROW = """
import signal
import pyarrow.ipc

sound = pyarrow.ipc.open_stream

def open_stream(source, **options):
    if b"deadly" in bytes(source):
        # In this thread, as a real fault is. Sent to the process, it may arrive after the answer has left.
        signal.raise_signal(signal.SIGSEGV)
    return sound(source, **options)

pyarrow.ipc.open_stream = open_stream
"""


def tile(hour, text):
    feature = Feature(1, hour * 3_600_000, hour * 3_600_000, (1.0, 1.0), {"text": text})
    return Tile(0, 0, 0, feature.start_time, (Layer("default", GeometryKind.POINT, (feature,)),))


def test_a_tile_that_kills_its_worker_gets_a_finding_and_the_others_are_checked(cli, tmp_path, monkeypatch):
    bounds = {"min_lon": 0, "min_lat": 0, "max_lon": 0.5, "max_lat": 0.5}
    options = WriteOptions(metadata={"bounds": bounds})
    write_folder(tmp_path / "data", write_dataset([tile(0, "plain"), tile(1, "deadly")], options))
    write_folder(tmp_path / "site", {"sitecustomize.py": FAULTY_ARROW.encode()})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    done = cli("validate", "data", "--jobs", 1, "--report", "report.json")
    report = json.loads((tmp_path / "report.json").read_bytes())
    places = {each["requirement"]: [s["place"] for s in each["samples"]] for each in report["findings"]}
    assert (done.returncode, report["complete"]) == (1, True)
    assert [place.split(", ")[-1] for place in places["stt/payload/arrow-stream"]] == ["tile 0/0/0@3600000"]
    assert "stt/metadata/bounds" in places
