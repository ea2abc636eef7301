"""`python -m tests.fuzzing.seeds FOLDER` writes the tests' data as seeds for `fuzz/run.py --seeds FOLDER`.

It has what only a validator reads, and so the vectors lack: fingerprints, STAC Items, sidecars.
"""

import sys
from pathlib import Path

from conformance.fuzzing.container import join_files
from reference.files import read_folder, write_folder
from tests.upstream.builds import DATA, STORED
from tests.validate.hive import faults, test_arrays


def write_seeds(folder):
    makers = [*faults.CLEAN.values(), *(make for cases in faults.FAULTS.values() for make in cases.values())]
    stores = [make() for make in makers] + [test_arrays.store_with(form)[0] for form in test_arrays.FORMS]
    datasets = [read_folder(DATA / build.name) for build in STORED if build.source != "archipelago"]
    for name, inputs in {"stt_validator": datasets, "hive_validator": stores}.items():
        write_folder(folder / name, {str(number): join_files(files) for number, files in enumerate(inputs)})


if __name__ == "__main__":
    write_seeds(Path(sys.argv[1]))
