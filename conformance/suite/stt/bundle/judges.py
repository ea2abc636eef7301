"""Judges of bundles and of what is unpacked from them."""

from collections.abc import Mapping
from pathlib import Path

from conformance.suite.engine.operation import Miss, Trial
from conformance.suite.stt.bundle.oracle import BUNDLE_NAME
from conformance.suite.validity import faults_in
from conformance.validate.engine.plan import Job
from reference.files import read_folder
from reference.requirement import Level, Rejected
from reference.stt.constants import MANIFEST_KEY
from reference.stt.requirements.interchange import BUNDLE_ROUND_TRIP


def holds_the_dataset(trial: Trial) -> Miss | None:
    from conformance.validate.stt.interchange import open_bundle
    from reference.stt.bundle import object_keys, unpack_bundle

    def check_layout(job: Job) -> None:
        open_bundle(job, BUNDLE_NAME)

    if BUNDLE_NAME not in trial.output:
        return Miss("The bundle is missing.", expected=BUNDLE_NAME, actual=sorted(trial.output))
    if faults := faults_in(trial, check_layout)[Level.MUST]:
        return faults[0]
    try:
        given = read_folder(Path(trial.arguments["dataset"]))
        named = {key: given[key] for key in (MANIFEST_KEY, *object_keys(given[MANIFEST_KEY]))}
    except (KeyError, Rejected):
        return Miss("The target changed the dataset that it was to pack.", requirement=BUNDLE_ROUND_TRIP)
    try:
        return _difference(named, unpack_bundle(trial.output[BUNDLE_NAME]))
    except Rejected as refusal:
        return Miss(f"The bundle cannot be unpacked: {refusal.message}.", requirement=BUNDLE_ROUND_TRIP)


def same_files(trial: Trial) -> Miss | None:
    from reference.stt.bundle import unpack_bundle

    try:
        expected = unpack_bundle(Path(trial.arguments["bundle"]).read_bytes())
    except (OSError, Rejected):
        return Miss("The target changed the bundle that it was to unpack.", requirement=BUNDLE_ROUND_TRIP)
    return _difference(expected, trial.output)


def _difference(expected: Mapping[str, bytes], actual: Mapping[str, bytes]) -> Miss | None:
    for key in sorted(expected.keys() | actual.keys()):
        if expected.get(key) != actual.get(key):
            how = "is missing" if key not in actual else "differs" if key in expected else "does not belong"
            message = "The files are not the dataset's."
            return Miss(
                message, requirement=BUNDLE_ROUND_TRIP, expected="the same files", actual=f"{key} {how}"
            )
    return None
