"""az:// against Azurite and gs:// against fake-gcs-server, which `tox -e emulators` installs."""

import base64
import hmac
import shutil
import urllib.request
from email.utils import formatdate

import obstore
import pytest
from obstore.store import AzureStore

from reference.address import Access
from reference.files import write_folder
from tests.remote import servers
from tests.remote.test_faults import objects_of
from tests.remote.test_same_findings import damaged_hive, damaged_stt, outcome

pytestmark = pytest.mark.emulators

ACCOUNT, KEY = "account", base64.b64encode(b"dummy-key").decode()
DATASETS = {
    "stt": objects_of("stt"),
    "hive": objects_of("hive"),
    "bundle": objects_of("bundle"),
    "damaged-stt": damaged_stt(),
    "damaged-hive": damaged_hive(),
}
OBJECTS = {f"{name}/{key}": data for name, objects in DATASETS.items() for key, data in objects.items()}


def program(name):
    return shutil.which(name) or pytest.fail(f"{name} is not on the PATH; run tox -e emulators")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_folder(made := tmp_path_factory.mktemp("buckets") / "data", OBJECTS)
    return made


def create_container(endpoint):
    """obstore cannot, so this signs the one request."""
    headers = {"x-ms-date": formatdate(usegmt=True), "x-ms-version": "2021-08-06"}
    lines = ["PUT", *[""] * 11, *(f"{name}:{value}" for name, value in headers.items())]
    text = "\n".join([*lines, f"/{ACCOUNT}/{ACCOUNT}/data", "restype:container"])
    signature = base64.b64encode(hmac.digest(base64.b64decode(KEY), text.encode(), "sha256")).decode()
    headers["Authorization"] = f"SharedKey {ACCOUNT}:{signature}"
    request = urllib.request.Request(f"{endpoint}/data?restype=container", headers=headers, method="PUT")
    urllib.request.urlopen(request, timeout=60).close()


@pytest.fixture(scope="module")
def az(tmp_path_factory):
    home, port = tmp_path_factory.mktemp("azurite"), servers.free_port()
    command = [program("azurite-blob"), "--blobHost", servers.HOST, "--blobPort", port]
    command += ["--inMemoryPersistence", "--disableTelemetry", "--skipApiVersionCheck"]
    endpoint = f"http://{servers.HOST}:{port}/{ACCOUNT}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AZURITE_ACCOUNTS", f"{ACCOUNT}:{KEY}")
        patch.setenv("AZURE_STORAGE_ACCOUNT_NAME", ACCOUNT)
        patch.setenv("AZURE_STORAGE_ACCOUNT_KEY", KEY)
        with servers.running(command, home / "log", port, cwd=home):
            create_container(endpoint)
            store = AzureStore("data", endpoint=endpoint, client_options={"allow_http": True})
            for key, data in OBJECTS.items():
                obstore.put(store, key, data)
            yield Access(endpoint=endpoint)


@pytest.fixture(scope="module")
def gs(tmp_path_factory, folder):
    port = servers.free_port()
    place = f"{servers.HOST}:{port}"
    command = [program("fake-gcs-server"), "-scheme", "http", "-host", servers.HOST, "-port", port]
    command += ["-backend", "memory", "-data", folder.parent, "-public-host", place]
    with servers.running(command, tmp_path_factory.mktemp("gcs") / "log", port):
        yield Access(endpoint=f"http://{place}", anonymous=True)


@pytest.mark.parametrize("name", DATASETS)
@pytest.mark.parametrize("scheme", ["az", "gs"])
def test_the_findings_are_those_on_disk(request, folder, validated, scheme, name):
    path = name + "/a.sttb" * (name == "bundle")
    report = validated(f"{scheme}://data/{path}", access=request.getfixturevalue(scheme))
    assert report["verdict"] == ("fail" if "damaged" in name else "pass")
    assert outcome(report) == outcome(validated(folder / path))
