"""Running out of memory is no fault of the data."""

import pyarrow as pa
import pytest

from conformance.validate import stt
from conformance.validate.engine.plan import Job
from reference.storage import MemoryStore
from tests.remote.test_same_findings import stt_dataset


def test_arrow_running_out_of_memory_is_no_finding(monkeypatch):
    def exhausted(*arguments, **options):
        raise pa.ArrowMemoryError("malloc of size 200000000 failed")

    job = Job(MemoryStore(stt_dataset(2)))
    monkeypatch.setattr(pa.ipc, "open_stream", exhausted)
    with pytest.raises(MemoryError):
        stt.validate(job)
    assert not job.findings.broken()
