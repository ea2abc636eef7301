"""What a quick command may load. `benchmarks/start_up.py` measures the time."""

import re
import subprocess
import sys
from pathlib import Path

from conformance.suite.engine.shipped import SHIPPED

STT_LIBRARIES = {"pyarrow", "blake3"}
HEAVY = {"numpy", "zarr", "mpmath", "jsonschema", "jinja2", "pandas", *STT_LIBRARIES}
WATCH = """
import os, sys
log = open(os.path.join({folder!r}, f"{{os.getpid()}}.log"), "w", buffering=1)
def note(event, arguments):
    if event in ("exec", "open"):
        print(getattr(arguments[0], "co_filename", arguments[0]), file=log)
sys.addaudithook(note)
"""


def files_used(folder, monkeypatch, *arguments):
    """Those that the command, or any Python process that it starts, runs or opens."""
    (folder / "sitecustomize.py").write_text(WATCH.format(folder=str(folder)))
    monkeypatch.setenv("PYTHONPATH", str(folder))
    command = [sys.executable, "-m", "mortie_stt_conformance", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)
    logs = [path.read_text().replace("\\", "/") for path in folder.glob("*.log")]
    assert len(logs) > 1
    return "".join(logs)


def libraries(used):
    return set(re.findall(r"-packages/(\w+)/__init__\.py", used))


def test_one_requirement_loads_only_its_own_cases(tmp_path, monkeypatch):
    used = files_used(tmp_path, monkeypatch, "run", "--target", "exact", "--only", "mortie/1/prefix")
    assert "typer" in libraries(used) and not libraries(used) & HEAVY
    assert "suite/mortie/words/operations.py" in used
    assert not re.findall(r"conformance/(?:mutants|forge/stt|suite/hive|suite/mortie/toc)/.*", used)
    assert not re.findall(r"vectors/datasets/.*|rich/progress.py", used)


def test_an_stt_dataset_loads_nothing_for_stores_or_the_suite(tmp_path, monkeypatch):
    used = files_used(tmp_path, monkeypatch, "validate", Path(__file__).parent / "upstream/data/points")
    assert libraries(used) & HEAVY == {"numpy", "jsonschema", *STT_LIBRARIES}
    assert not re.findall(r"conformance/(?:suite|forge|runner)/.*|validate/hive/root.py", used)


def test_a_store_loads_nothing_for_stt_or_the_suite(tmp_path, monkeypatch):
    used = files_used(tmp_path, monkeypatch, "validate", SHIPPED / "datasets/hive/all-time")
    assert "numpy" in libraries(used) and not libraries(used) & {"mpmath", "pandas", *STT_LIBRARIES}
    assert not re.findall(r"conformance/(?:suite|forge|runner)/.*|validate/stt/dataset.py", used)
