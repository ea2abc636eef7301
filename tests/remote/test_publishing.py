"""The cache, folders of datasets and accidents, over HTTP and S3."""

import os

import pytest

from conformance import validate_dataset
from reference.address import Access
from reference.mortie.hive.writer import under
from tests.validate.engine.test_accidents import POINTER
from tests.validate.engine.test_cache import flipped, hive, stt

DATA = {"hive": (hive(1, 2, 3), "morton/c/0"), "stt": (stt(2), ".sttp")}


@pytest.mark.parametrize("kind", DATA)
@pytest.mark.parametrize("server", ["web", "bucket"])
def test_the_cache_follows_etags(request, tmp_path, validated, kind, server):
    (objects, end), name, host = DATA[kind], f"cached-{kind}", request.getfixturevalue(server)
    url = host.publish(name, objects) if server == "web" else host.upload(name, objects)
    access = Access(endpoint=None if server == "web" else host.endpoint, identifies=True)

    def cached():
        report = validated(url, access=access, cache=tmp_path)
        facts = report["subject"]["facts"]
        return report, facts.pop("units_reused"), facts.pop("units")

    first, _, units = cached()
    assert first["verdict"] == "pass" and cached() == (first, units, units)
    key = next(key for key in objects if key.endswith(end))
    if server == "web":
        (host.folder / name / key).write_bytes(flipped(objects[key]))
        # nginx makes its ETag of the size and the time in whole seconds.
        os.utime(host.folder / name / key, (1, 1))
    else:
        host.upload(name, {key: flipped(objects[key])})
    report, reused, _ = cached()
    assert report["verdict"] == "fail" and 0 < reused < units and report == validated(url, access=access)


def test_a_bucket_is_searched_and_urls_are_joined_to_it(web, bucket):
    objects = stt(1)
    pointed = objects | {key: POINTER for key in objects if key.endswith(".sttp")}
    url = bucket.upload("several", under("a b/c", objects) | under("d", hive(1)) | under("e", pointed))
    served = web.publish("pointed", pointed)
    report = validate_dataset([url, served], endpoint=bucket.endpoint)
    assert report.datasets == {f"{url}/a b/c": "pass", f"{url}/d": "pass", f"{url}/e": "fail", served: "fail"}
    assert any(sum("Git LFS" in each.message for each in found.samples) == 2 for found in report.findings)
