import os
import shutil
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest

from conformance.progress import Silent
from conformance.validate.engine.driver import drive
from conformance.validate.engine.reporting import report_of
from conformance.validate.engine.request import Request, Result
from reference.files import write_folder
from tests.remote import servers


@pytest.fixture(scope="package", autouse=True)
def only_loopback():
    """Dummy keys keep clients from metadata services, and a closed port stands in for the provider."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("AWS_", "AZURE_", "GOOGLE_", "DASK_")) or name.lower().endswith("_proxy"):
                patch.delenv(name)
        patch.setenv("AWS_ACCESS_KEY_ID", servers.KEY_ID)
        patch.setenv("AWS_SECRET_ACCESS_KEY", servers.SECRET)
        patch.setenv("AWS_ENDPOINT_URL", f"http://{servers.HOST}:{servers.free_port()}")
        yield


@dataclass(frozen=True)
class Web:
    origin: str
    folder: Path
    log: Path

    def publish(self, name, objects):
        # xdist may come back to a module, and run its fixtures again.
        shutil.rmtree(self.folder / name, ignore_errors=True)
        write_folder(self.folder / name, objects)
        return self.url(name)

    def url(self, name, site="good"):
        return f"{self.origin}/{site}/{name}"

    def requests(self, name):
        """Method, path, range and bytes sent, for each request below `name` so far."""
        return [line.split() for line in self.log.read_text().splitlines() if f"/{name}/" in line]


@pytest.fixture(scope="package")
def web(tmp_path_factory, only_loopback):
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not program:
        pytest.skip("nginx is not installed (Debian: apt-get install nginx-light)")
    home, site = tmp_path_factory.mktemp("nginx"), tmp_path_factory.mktemp("site")
    with servers.nginx(program, home, site) as origin:
        yield Web(origin, site, home / "access.log")


@pytest.fixture(scope="package")
def bucket(tmp_path_factory, only_loopback):
    if not (find_spec("moto") and find_spec("flask_cors")):
        pytest.skip("moto's S3 server is not installed (the extra 'test')")
    with servers.moto(tmp_path_factory.mktemp("moto")) as made:
        yield made


@pytest.fixture(scope="package")
def cluster(tmp_path_factory, pytestconfig, only_loopback):
    """A scheduler and the worker that lasts. A test adds the one that it ends."""
    if not find_spec("distributed"):
        pytest.skip("Dask is not installed (the extra 'dask')")
    home = tmp_path_factory.mktemp("dask")
    with (
        servers.dask_scheduler(home) as address,
        servers.dask_worker(address, home / "worker.log", pytestconfig.rootpath) as worker,
    ):
        servers.wait_until(lambda: "Registered to" in (home / "worker.log").read_text())
        yield SimpleNamespace(address=address, worker=worker)


@pytest.fixture(scope="package")
def validated():
    """Gives the report of a validation in this process, which spares a test the command's start-up."""

    def validate(location, **fields):
        request, result = Request(str(location), **fields), Result()
        drive(request, result, Silent())
        return report_of(request, result, strict=False)

    return validate
