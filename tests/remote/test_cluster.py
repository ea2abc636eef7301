"""A Dask scheduler with two worker processes."""

import json
import shutil
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from conformance.errors import CannotRun
from conformance.report.findings import Severity
from conformance.validate.engine.cluster import Cluster
from conformance.validate.engine.plan import Job
from conformance.validate.engine.scheduling import ScheduledJob
from reference.storage import LocalStore, MemoryStore, Unreachable
from reference.stt.requirements.objects import CRC
from tests.remote import servers
from tests.validate.engine.units import CutOff, fours


def job_on(address, store=None, patience=60):
    store = store or MemoryStore({})
    return closing(ScheduledJob(store, limits={"json-depth": 7}, workers=Cluster(address, store, patience)))


def test_a_lost_workers_units_run_again_and_count_once(cluster, tmp_path, pytestconfig):
    units, diary = fours(40), tmp_path / "diary"
    diary.mkdir()
    with servers.dask_worker(cluster.address, tmp_path / "log", pytestconfig.rootpath) as doomed:
        servers.wait_until(lambda: "Registered to" in (tmp_path / "log").read_text())
        with job_on(cluster.address) as job:
            slow = (replace(unit, seconds=0.03, diary=str(diary), stalls=doomed.pid) for unit in units)
            summaries = []
            for summary in job.map(slow, "numbers"):
                summaries.append(summary)
                if any(diary.glob(f"{doomed.pid}-*")):
                    doomed.kill()
    (interrupted,) = diary.glob(f"{doomed.pid}-*")
    assert (diary / interrupted.name.replace(str(doomed.pid), str(cluster.worker.pid), 1)).exists()
    assert [(pid, limit) for _, pid, _, limit in summaries] == [(cluster.worker.pid, 7)] * 40
    plain = Job(job.store)
    list(plain.map(units, "numbers"))
    ours, theirs = (each.findings.tallies[CRC.id, Severity.ERROR] for each in (job, plain))
    assert (ours.count, ours.digest) == (theirs.count, theirs.digest)


def test_few_tasks_are_in_flight(cluster):
    units = iter(fours(100))
    with job_on(cluster.address) as job:
        next(job.map(units, "numbers"))
    assert len(list(units)) >= 96


def test_a_workers_error_is_the_jobs(cluster):
    with job_on(cluster.address) as job, pytest.raises(Unreachable, match="has gone"):
        list(job.map(fours(1, CutOff), "numbers"))


def test_a_folder_that_a_worker_cannot_see_is_not_missing_data(cluster, tmp_path):
    (tmp_path / "data/packs").mkdir(parents=True)
    with job_on(cluster.address, LocalStore(tmp_path / "data")) as job:
        shutil.rmtree(tmp_path / "data/packs")
        with pytest.raises(CannotRun, match="does not see"):
            list(job.map(fours(1), "numbers"))


def test_a_cluster_without_workers_or_scheduler_ends_the_job(tmp_path):
    pytest.importorskip("distributed")
    with ExitStack() as scheduler:
        address = scheduler.enter_context(servers.dask_scheduler(tmp_path))
        with job_on(address, patience=2) as job, pytest.raises(CannotRun, match="no worker"):
            list(job.map(fours(1), "numbers"))
        with job_on(address) as job, pytest.raises(CannotRun, match="Lost the Dask scheduler"):
            list(job.map((scheduler.close() or unit for unit in fours(1)), "numbers"))


def test_an_absent_scheduler_is_exit_2_with_a_report(cli, tmp_path):
    pytest.importorskip("distributed")
    (tmp_path / "manifest.json").write_text("{}")
    address = f"tcp://{servers.HOST}:{servers.free_port()}"
    done = cli("validate", ".", "--scheduler", address, "--timeout", 0.2, "--report", "r.json")
    assert done.returncode == 2 and "Traceback" not in done.stderr
    assert "Cannot reach the Dask scheduler" in json.loads((tmp_path / "r.json").read_text())["error"]
