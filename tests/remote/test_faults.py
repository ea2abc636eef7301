"""Whatever a server does, sound data never fails and damaged data never passes."""

import os
import random
import re
import threading
from functools import cache
from itertools import count

import pytest

from conformance.errors import CannotRun
from reference import transport
from reference.address import Access
from reference.mortie.hive.writer import path_of, write_store
from reference.remote import open_store
from reference.storage import MemoryStore, Unreachable
from reference.stt.bundle import pack_bundle
from reference.stt.requirements.deployment import BYTE_RANGES, NO_CONTENT_ENCODING
from tests.remote.injector import CATCH_ALLS, FAULTS, QUIRKS, WALLS, Answer, Asked, Injector, halved
from tests.remote.test_same_findings import DRAFTS, HIVE, packs_of, stt_dataset

KINDS = ["stt", "bundle", "hive"]
ROUNDS = 3 if os.environ.get("HYPOTHESIS_PROFILE") == "deep" else 0
LEAF = path_of(HIVE, DRAFTS[1])


@cache
def objects_of(kind, damaged=False):
    """The damage is in one object, so that a fault which hides that object hides all of it."""
    objects = write_store(HIVE, DRAFTS[:2]) if kind == "hive" else stt_dataset(4)
    if kind == "bundle":
        objects = {"a.sttb": pack_bundle(MemoryStore(objects))}
    if damaged:
        key = {"hive": f"{LEAF}/4/count/c/0", "bundle": "a.sttb"}.get(kind) or packs_of(objects)[-1]
        objects[key] = objects[key][:-20] + bytes(20 if kind != "hive" else 3)
    return objects


@pytest.fixture(scope="module")
def injector():
    with Injector() as server, pytest.MonkeyPatch.context() as patch:
        patch.setattr(transport, "FIRST_PAUSE", 0.001)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def judged(injector, validated):
    """Gives the exit status, with the report or the reason that there is none."""

    def judge(objects, *fault, s3=False):
        injector.serve(objects, *fault)
        location = ("s3://data" if s3 else f"{injector.origin}/data") + "/a.sttb" * ("a.sttb" in objects)
        try:
            report = validated(location, jobs=1, access=Access(endpoint=injector.origin, requests=4))
        except (Unreachable, CannotRun) as error:
            return 2, str(error)
        return ["pass", "fail", "error"].index(report["verdict"]), report

    return judge


@pytest.mark.parametrize("s3", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_without_a_fault_each_gets_its_verdict(judged, kind, s3):
    assert [judged(objects_of(kind, damaged), s3=s3)[0] for damaged in (False, True)] == [0, 1]


@pytest.mark.parametrize("quirk", QUIRKS)
def test_what_a_get_can_settle_changes_no_verdict(judged, quirk):
    for kind in KINDS:
        for damaged in (False, True):
            status, report = judged(objects_of(kind, damaged), QUIRKS[quirk])
            assert status == damaged, (kind, report)


@pytest.mark.parametrize("wall", WALLS)
def test_a_wall_before_the_packs_or_a_base_folder_is_named(judged, wall):
    spoil, words = WALLS[wall]
    for objects, folder in ((objects_of("stt"), "packs/"), (objects_of("hive", True), "4/")):
        status, why = judged(objects, spoil, lambda asked, folder=folder: asked.key.startswith(folder))
        assert status == 2 and re.search(words, why), why


@pytest.mark.parametrize("site", CATCH_ALLS)
def test_a_site_that_never_says_404_shows_no_absence(judged, site):
    objects = objects_of("stt")
    assert judged(objects, CATCH_ALLS[site])[0] == 0
    lost = {key: data for key, data in objects.items() if key != packs_of(objects)[0]}
    assert (judged(lost)[0], judged(lost, CATCH_ALLS[site])[0]) == (1, 2)


@pytest.mark.parametrize("wall", ["403", "503", "challenge"])
def test_an_optional_object_that_cannot_be_read_is_not_taken_as_absent(judged, wall):
    objects = objects_of("stt") | {"stac.json": b"[]"}
    assert judged(objects, FAULTS[wall], lambda asked: asked.key == "stac.json")[0] == 2


@pytest.mark.parametrize(
    ("quirk", "blamed"),
    [
        ("ranges-of-gzip", NO_CONTENT_ENCODING),
        ("ranges-of-gzip-unsaid", BYTE_RANGES),
        ("ranges-of-another-copy", BYTE_RANGES),
    ],
)
def test_ranges_from_a_compressed_copy_are_blamed_on_the_server(judged, quirk, blamed):
    plain, spoiled = (
        {each["requirement"] for each in judged(objects_of("stt"), spoil)[1]["findings"]}
        for spoil in (Asked.honest, QUIRKS[quirk])
    )
    assert spoiled - plain == {blamed.id}


def test_a_damaged_file_that_reads_like_a_notice_is_still_a_finding(judged):
    objects = objects_of("stt")
    for content in (b"", b"version https://git-lfs.github.com/spec/v1\n"):
        for key in ("manifest.json", packs_of(objects)[0]):
            assert judged(objects | {key: content})[0] == 1


@pytest.mark.parametrize("kind", ["stt", "hive"])
def test_an_error_does_not_rest_on_one_reply(injector, judged, kind):
    """These replies look right, so only asking again shows them up."""
    objects = objects_of(kind)
    judged(objects)
    wanted = [asked for asked in injector.log if asked.data and asked.method == "GET"]
    for spoil in (lambda asked: Answer(404), halved):
        for victim in list({asked.key: asked for asked in reversed(wanted)}.values())[::2]:
            once = count()
            status, report = judged(objects, spoil, lambda asked: asked == victim and not next(once))  # noqa: B023
            assert status != 1, (victim.key, report["findings"])


def test_a_login_is_not_passed_on_to_another_server(injector):
    with Injector() as cdn:
        threading.Thread(target=cdn.serve_forever, args=[0.01], daemon=True).start()
        logins = []

        class Recording(cdn.RequestHandlerClass):
            def do_GET(self):
                logins.append(self.headers.get("Authorization"))
                super().do_GET()

        cdn.RequestHandlerClass = Recording
        cdn.serve({"a": b"\0\1"})
        injector.serve({}, lambda asked: Answer(302, headers={"Location": f"{cdn.origin}/data/a"}))
        assert open_store(f"{injector.origin}/data".replace("://", "://ali:sesame@")).size("a") == 2
        cdn.shutdown()
    assert logins == [None]


@pytest.mark.parametrize("status", [301, 400])
def test_a_bucket_in_another_region(judged, status):
    moved = Answer(status, headers={"x-amz-bucket-region": "eu-west-3"})
    status, why = judged({}, lambda asked: moved, s3=True)
    assert status == 2 and "AWS_REGION=eu-west-3" in why


def aimed(chance, log):
    """One request, all from one on, or all for one object or folder, of one sort or of any."""
    number, victim, counter = chance.randrange(len(log)), chance.choice(log), count()
    folder = victim.key[: victim.key.rfind("/") + 1]
    return chance.choice(
        [
            ("request", number, lambda asked: next(counter) == number),
            ("from request", number, lambda asked: next(counter) >= number),
            ("object", victim.key, lambda asked: asked.key == victim.key),
            ("folder", folder, lambda asked: asked.key.startswith(folder)),
            ("same request", (victim.key, victim.range), lambda asked: asked == victim),
            ("method", victim.method, lambda asked: asked.method == victim.method),
        ]
    )


@pytest.mark.hypothesis
@pytest.mark.parametrize("s3", [False, True])
@pytest.mark.parametrize("damaged", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_no_fault_of_a_server_becomes_the_wrong_verdict(injector, judged, kind, damaged, s3):
    objects, chance = objects_of(kind, damaged), random.Random(f"{kind} {damaged} {s3}")
    judged(objects, s3=s3)
    log, wrong = injector.log, []
    # In a bucket, a compressed body, or a file at every name, is what was stored.
    names = sorted(FAULTS.keys() - ({"gzip", "unknown-encoding", "app-json"} if s3 else set()))
    for name in names * ROUNDS if ROUNDS else chance.sample(names, 12 if s3 else 24):
        *aim, when = aimed(chance, log)
        status, report = judged(objects, FAULTS[name], when, s3=s3)
        if status == (not damaged):
            wrong.append((name, aim, [each["message"] for each in report["findings"]][:1]))
    assert not wrong, "\n".join(map(str, wrong))
