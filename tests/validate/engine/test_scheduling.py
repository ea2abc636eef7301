import os
import signal
import sys
import threading
from contextlib import closing
from dataclasses import dataclass

import psutil
import pytest

from conformance.errors import CannotRun
from conformance.report.findings import Severity
from conformance.validate.engine import scheduling
from conformance.validate.engine.plan import Job
from conformance.validate.engine.scheduling import LARGE_BYTES, ScheduledJob
from reference.storage import MemoryStore, Unreachable
from reference.stt.requirements.objects import CRC, ZSTD_FRAME
from tests.validate.engine.units import Buggy, Busy, CutOff, DiesOnce, Numbers, fours


class SlowStore(MemoryStore):
    concurrency = 8


@pytest.fixture
def job():
    with closing(ScheduledJob(MemoryStore({}), jobs=2, limits={"json-depth": 7})) as made:
        yield made


def places(job, requirement):
    tally = job.findings.tallies.get((requirement.id, Severity.ERROR))
    return sorted(int(place.split()[1]) for place, _ in tally.listed) if tally else []


def test_small_data_stays_in_this_thread(job):
    summaries = list(job.map(fours(10), "numbers", 10, 1000))
    assert set(summaries) == {(4, os.getpid(), threading.get_ident(), 7)}


def test_latency_is_hidden_by_threads_that_know_the_limits():
    with closing(ScheduledJob(SlowStore({}), limits={"json-depth": 7})) as job:
        summaries = list(job.map(fours(16, seconds=0.05), "numbers", 16))
    assert {(pid, limit) for _, pid, _, limit in summaries} == {(os.getpid(), 7)}
    assert len({thread for _, _, thread, _ in summaries}) == 8


def test_large_data_goes_to_workers_that_outlive_a_map_and_not_the_job(job):
    first = list(job.map(fours(10), "numbers", 10, LARGE_BYTES))
    plain = Job(job.store)
    list(plain.map(fours(10), "numbers"))
    assert places(job, CRC) == places(plain, CRC) == list(range(0, 40, 5))
    second = list(job.map(fours(10), "numbers", 10))
    pids = {summary[1] for summary in first}
    assert len(pids) == 2 and os.getpid() not in pids
    assert {summary[1] for summary in second} <= pids
    assert {summary[3] for summary in first + second} == {7}
    job.close()
    assert not any(map(psutil.pid_exists, pids))


def test_work_that_proves_slow_moves_to_workers(job, monkeypatch):
    monkeypatch.setattr(scheduling, "WORTH_WORKERS", 0.1)
    pids = [summary[1] for summary in job.map(fours(12, Busy, seconds=0.04), "numbers", 12)]
    assert len(pids) == 12 and pids[0] == os.getpid() != pids[-1]


def test_units_are_taken_only_as_there_is_room(job):
    units = iter(fours(100))
    next(job.map(units, "numbers", None, LARGE_BYTES))
    assert len(list(units)) >= 95


def test_units_that_need_much_memory_wait_though_there_are_threads_for_them(monkeypatch):
    monkeypatch.setattr(Numbers, "memory", scheduling.MEMORY_IN_FLIGHT // 2, raising=False)
    units = iter(fours(10))
    with closing(ScheduledJob(SlowStore({}))) as job:
        next(job.map(units, "numbers"))
    assert len(list(units)) == 8


def test_a_deadly_unit_is_split_and_only_its_culprit_blamed(job):
    summaries = list(job.map(fours(6, deadly=(10,)), "numbers", 6, LARGE_BYTES))
    assert sum(summary[0] for summary in summaries) == 24
    assert places(job, ZSTD_FRAME) == [10]
    assert places(job, CRC) == [0, 5, 15, 20]


@pytest.mark.skipif(sys.platform != "linux", reason="Workers are forked only on Linux.")
@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_forked_workers_take_on_less_data_and_are_replaced_and_ended_alike(job):
    job.forks = True
    summaries = list(job.map(fours(6, deadly=(10,)), "numbers", 6, LARGE_BYTES // scheduling.FORK_DISCOUNT))
    assert sum(summary[0] for summary in summaries) == 24
    assert (places(job, ZSTD_FRAME), places(job, CRC)) == ([10], [0, 5, 15, 20])
    job.close()
    assert not any(
        psutil.pid_exists(summary[1]) for summary in summaries if summary[1] not in (0, os.getpid())
    )


def test_a_worker_killed_for_memory_is_no_fault_of_the_data(job):
    job.isolated = True
    with pytest.raises(CannotRun, match=r"read number 2, .* memory"):
        list(job.map([Numbers(range(1, 3), deadly=(2,), ending=signal.SIGKILL)], "numbers"))
    assert not job.findings.tallies


def test_one_death_blames_nothing(job, tmp_path):
    job.isolated = True
    assert len(list(job.map([DiesOnce(range(1), diary=str(tmp_path))], "numbers"))) == 1
    assert job.findings.broken() == {CRC.id}


def test_endless_deaths_stop_the_job(job, monkeypatch):
    monkeypatch.setattr(scheduling, "MAX_BLAMED", 1)
    job.isolated = True
    with pytest.raises(CannotRun, match="ended a worker"):
        list(job.map([Numbers(range(2), deadly=(0, 1))], "numbers"))


def test_a_worker_that_cannot_start_is_no_fault_of_the_data(job, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "not a number")
    job.isolated = True
    with pytest.raises(CannotRun, match="could not start"):
        list(job.map(fours(1), "numbers"))
    assert not job.findings.tallies


def test_errors_cross_from_a_worker(job):
    job.isolated = True
    with pytest.raises(Unreachable, match="has gone"):
        list(job.map(fours(1, CutOff), "numbers"))
    with pytest.raises(RuntimeError, match="KeyError"):
        list(job.map(fours(1, Buggy), "numbers"))


def test_progress_counts_units_and_bytes(job):
    @dataclass
    class Recorder:
        events: list

        def begin(self, *stage):
            self.events.append(stage)

        def advance(self, *step):
            self.events.append(step)

    job.progress = Recorder([])
    list(job.map(fours(2), "numbers", 2, 2000))
    assert job.progress.events == [("numbers", 2, 2000), (1, 1000), (1, 1000)]
