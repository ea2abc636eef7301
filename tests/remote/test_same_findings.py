"""Damaged data gives the same findings wherever it lives and wherever the work runs."""

import json

import pytest

from conformance.validate.engine.plan import Options
from reference.address import Access
from reference.mortie.hive.ids import descendant
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.writer import Draft, path_of, write_store
from reference.stt.constants import GeometryKind
from reference.stt.features import Feature, Layer
from reference.stt.requirements import objects as rules
from reference.stt.requirements.deployment import RETENTION
from reference.stt.writer import WriteOptions, group_into_tiles, write_dataset
from tests.remote import servers

HOUR = 3_600_000
HIVE = Manifest(1, 2, 4)
DRAFTS = [Draft(descendant("4", rank, 2), range(rank % 3, 16, 2)) for rank in range(8)]


def stt_dataset(hours=24):
    points = tuple(
        Feature(hour, hour * HOUR, hour * HOUR, (10.0, 50.0), {"n": hour}) for hour in range(hours)
    )
    tiles = group_into_tiles(Layer("default", GeometryKind.POINT, points), [0], HOUR)
    return write_dataset(tiles, WriteOptions(pack_bytes=2000, page_entries=8))


def packs_of(objects):
    return [pack["key"] for pack in json.loads(objects["manifest.json"])["packs"]]


def damaged_stt():
    objects = stt_dataset()
    flipped, cut, missing, *_ = packs_of(objects)
    objects[flipped] = objects[flipped][:50] + b"damage" + objects[flipped][56:]
    objects[cut] = objects[cut][:100]
    del objects[missing]
    return objects


def damaged_hive():
    objects = write_store(HIVE, [*DRAFTS, Draft("444", [1], stamped=False)])
    leaves = [path_of(HIVE, draft) for draft in DRAFTS]
    objects[f"{leaves[0]}/coverage.moc"] = objects[f"{leaves[1]}/coverage.moc"]
    objects[f"{leaves[2]}/4/morton/c/0"] = objects[f"{leaves[3]}/4/morton/c/0"]
    objects[f"{leaves[4]}/4/count/c/0"] = b"short"
    del objects[f"{leaves[5]}/coverage.moc"]
    return objects | {"4/1/notes.txt": b"stray"}


def outcome(report):
    findings = [
        each | {"samples": [it | {"repeat": ""} for it in each["samples"]]} for each in report["findings"]
    ]
    return report["verdict"], findings, report["not_run"], report["subject"]["facts"]


def errors(report):
    return {each["requirement"] for each in report["findings"] if each["severity"] == "error"}


@pytest.fixture(scope="module", params=[damaged_stt, damaged_hive])
def damaged(request, web, validated):
    name, objects = request.param.__name__, request.param()
    web.publish(name, objects)
    report = validated(web.folder / name)
    assert report["verdict"] == "fail" and len(errors(report)) >= 3
    return name, objects, report


def test_local_workers(damaged, web, validated):
    name, _, on_disk = damaged
    assert validated(web.folder / name, isolated=True, jobs=2) == on_disk


def test_s3(damaged, bucket, validated):
    name, objects, on_disk = damaged
    report = validated(bucket.upload(name, objects), access=Access(endpoint=bucket.endpoint))
    assert outcome(report) == outcome(on_disk)


def test_dask_on_disk_and_on_s3(damaged, web, bucket, cluster, validated):
    name, objects, on_disk = damaged
    assert validated(web.folder / name, scheduler=cluster.address) == on_disk
    location, access = bucket.upload(f"dask-{name}", objects), Access(endpoint=bucket.endpoint)
    assert outcome(validated(location, access=access, scheduler=cluster.address)) == outcome(on_disk)


def test_http(damaged, web, validated):
    name, _, on_disk = damaged
    report = validated(web.url(name))
    if name == "damaged_stt":
        assert outcome(report)[1] == outcome(on_disk)[1]
        assert {rules.EXISTS.id, rules.PACK_LENGTH.id} < errors(report)
    else:
        # Only a listing could show the stray file.
        assert len(errors(on_disk) - errors(report)) == 1 and errors(report) < errors(on_disk)
        assert any("list" in text for text in report["not_run"])


def test_a_bundle_in_a_bucket(bucket, validated, pytestconfig):
    path = pytestconfig.rootpath / "tests/upstream/data/points-paged.sttb"
    location = bucket.upload("bundles", {path.name: path.read_bytes()})
    report = validated(f"{location}/{path.name}", access=Access(endpoint=bucket.endpoint))
    assert report["verdict"] == "pass" and outcome(report) == outcome(validated(path))


def test_a_bundle_behind_a_signature_for_get(web, validated, pytestconfig):
    path = pytestconfig.rootpath / "tests/upstream/data/points-paged.sttb"
    web.publish("presigned", {path.name: path.read_bytes()})
    report = validated(web.url(f"presigned/{path.name}?signature=any", "get-only"))
    assert outcome(report) == outcome(validated(path))


def test_a_sampled_run_fetches_only_what_it_samples(web, validated):
    objects = stt_dataset(200)
    report = validated(web.publish("sampled-stt", objects), options=Options(sample=3))
    fetched = sum(int(size) for _, path, _, size in web.requests("sampled-stt") if "/packs/" in path)
    assert report["partial"] and report["not_run"]
    assert 0 < fetched < sum(len(objects[key]) for key in packs_of(objects)) / 10

    validated(web.publish("sampled-hive", write_store(HIVE, DRAFTS)), options=Options(sample=2))
    paths = [path for _, path, *_ in web.requests("sampled-hive")]
    assert len({path.partition(".zarr")[0] for path in paths if ".zarr" in path}) == 2


def test_retention(web, validated):
    old, new = stt_dataset(24), stt_dataset(13)
    retired = [key for key in old if key not in new]
    previous = web.publish("previous", {"old.json": old["manifest.json"]}) + "/old.json"
    assert not errors(validated(web.publish("additive", old | new), previous=previous))
    pruned = {key: data for key, data in old.items() if key != retired[0]} | {retired[1]: b"cut"} | new
    report = validated(web.publish("pruned", pruned), previous=str(web.folder / "previous/old.json"))
    (finding,) = (each for each in report["findings"] if each["severity"] == "error")
    assert finding["requirement"] == RETENTION.id
    assert {sample["place"] for sample in finding["samples"]} == set(retired[:2])


@pytest.mark.parametrize(("site", "cause"), [("packs-refused", "403"), ("packs-failing", "503")])
def test_a_failing_server_is_exit_2_and_no_finding(web, cli, tmp_path, site, cause):
    web.publish(site, stt_dataset())
    done = cli("validate", f"{web.url(site, site)}?signature=open-sesame", "--report", "r.json")
    report = json.loads((tmp_path / "r.json").read_text())
    assert (done.returncode, report["verdict"], errors(report)) == (2, "error", set())
    assert cause in done.stderr and "sesame" not in done.stdout + done.stderr + json.dumps(report)


def test_no_credential_is_shown_and_no_proxy_catches_loopback(web, bucket, cli, tmp_path, monkeypatch):
    objects = damaged_stt()
    web.publish("secret", objects)
    commands = [
        [f"{web.url('secret', 'signed')}/manifest.json?signature=open-sesame"],
        [web.url("secret", "login").replace("://", "://ali:open-sesame@")],
        [bucket.upload("secret", objects), "--endpoint", bucket.endpoint],
    ]
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, f"http://{servers.HOST}:{servers.free_port()}")
    for command in commands:
        done = cli("validate", *command, "-v", "--report", "r.json")
        shown = done.stdout + done.stderr + (tmp_path / "r.json").read_text()
        assert done.returncode == 1, done.stderr
        assert not any(secret in shown for secret in ("sesame", servers.SECRET, servers.KEY_ID))
