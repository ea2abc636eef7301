import gzip
import json
from functools import partial

import pytest

from conformance.errors import CannotRun
from conformance.report.findings import Findings, Severity
from conformance.validate.engine.detection import detect
from conformance.validate.engine.rules import rules_of
from conformance.validate.stt import deployment
from reference.address import Access
from reference.files import read_folder
from reference.storage import Unreachable
from reference.stt.requirements import deployment as rules
from tests.validate.guard import never_fired

ALL = [rules.MEDIA_TYPES, rules.CORS, rules.CACHE_MANIFEST]
ALL += [rules.CACHE_IMMUTABLE, rules.BYTE_RANGES, rules.NO_CONTENT_ENCODING]
FAULTY_SITES = [
    ("no-types", rules.MEDIA_TYPES),
    ("no-cors", rules.CORS),
    ("one-origin", rules.CORS),
    ("all-immutable", rules.CACHE_MANIFEST),
    ("none-immutable", rules.CACHE_IMMUTABLE),
    ("no-ranges", rules.BYTE_RANGES),
    ("gzip", rules.NO_CONTENT_ENCODING),
    ("always-gzip", rules.NO_CONTENT_ENCODING),
]


@pytest.fixture(scope="module")
def objects(web, pytestconfig):
    objects = read_folder(pytestconfig.rootpath / "tests/upstream/data/points-paged")
    web.publish("deployed", objects | {f"{key}.gz": gzip.compress(data) for key, data in objects.items()})
    return objects


def checked(url):
    findings = Findings()
    deployment.check(detect(url, Access()), findings)
    return findings


def test_a_good_server_passes_every_check(web, objects):
    login = web.url("deployed", "login").replace("://", "://ali:open-sesame@")
    for url in (
        web.url("deployed/"),
        web.url("deployed/manifest.json?signature=open-sesame", "signed"),
        login,
    ):
        findings = checked(url)
        assert not findings.tallies and not findings.skipped
        assert set(findings.checked) == {rule.id for rule in ALL}


@pytest.mark.parametrize(
    ("site", "rule"),
    [*FAULTY_SITES, ("absent-refused", None), ("front-page", None)],
)
def test_each_fault_of_a_server_gets_its_own_warning_and_the_data_none(web, objects, validated, site, rule):
    report = validated(web.url("deployed", site))
    found = {(each["requirement"], each["severity"]) for each in report["findings"]}
    on_disk = {
        (each["requirement"], each["severity"]) for each in validated(web.folder / "deployed")["findings"]
    }
    assert report["verdict"] == "pass"
    assert found - on_disk == ({(rule.id, Severity.WARNING)} if rule else set())


def test_every_rule_for_servers_fires(web, objects):
    def ids_at(site):
        return {requirement for requirement, _ in checked(web.url("deployed", site)).tallies}

    own = [each for each in rules_of("conformance.validate.stt") if each.name.startswith("deployment.")]
    assert {requirement for each in own for requirement in each.requirements} == set(ALL)
    assert never_fired(own, [(rule.id, partial(ids_at, site)) for site, rule in FAULTY_SITES]) == set()


def test_a_refused_probe_is_no_warning(web, objects):
    with pytest.raises(Unreachable, match="403"):
        checked(web.url("deployed", "packs-refused"))


def test_only_some_packs_are_probed_and_the_report_says_so(web):
    packs = {f"packs/{index:032x}.sttp": bytes(8) for index in range(20)}
    listed = [{"key": key, "length": 8} for key in [*packs, "../outside.sttp"]]
    manifest = {"directory": {"key": f"index/{0:032x}.sttd", "length": 8}, "packs": listed}
    url = web.publish("many-packs", packs | {"manifest.json": json.dumps(manifest).encode()})
    assert set(checked(url).skipped) == {
        "The headers of a missing object",
        "The headers of all but 8 of the 20 packs",
    }
    assert len({path for _, path, *_ in web.requests("many-packs") if "/packs/" in path}) == 8
    assert "outside" not in web.log.read_text()


def test_detection_over_http_tells_where_the_root_is(web, objects):
    assert detect(web.url("deployed/manifest.json"), Access()).kind.name == "STT dataset"
    with pytest.raises(CannotRun, match=f"inside the STT dataset at {web.url('deployed')}. "):
        detect(web.url("deployed/packs/"), Access())
    with pytest.raises(CannotRun, match="has neither"):
        detect(web.url("nothing"), Access())
    with pytest.raises(CannotRun, match="does not exist"):
        detect(web.url("nothing/manifest.json"), Access())
