import os
import shutil
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pytest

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
