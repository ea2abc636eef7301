"""Seeds from the tests' data, which has what only a validator reads: fingerprints, STAC Items, sidecars."""

from collections.abc import Iterator

from conformance.fuzzing.container import join_files
from reference.files import read_folder
from tests.upstream.builds import DATA, STORED
from tests.validate.hive import faults, test_arrays


def more_seeds(name: str) -> Iterator[bytes]:
    if name == "stt_validator":
        yield from (
            join_files(read_folder(DATA / build.name)) for build in STORED if build.source != "archipelago"
        )
    elif name == "hive_validator":
        makers = [
            *faults.CLEAN.values(),
            *(make for cases in faults.FAULTS.values() for make in cases.values()),
        ]
        yield from (join_files(make()) for make in makers)
        yield from (join_files(test_arrays.store_with(form)[0]) for form in test_arrays.FORMS)
