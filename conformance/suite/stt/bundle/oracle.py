"""The reference's bundles behind the operations."""

from pathlib import Path

from reference.files import write_file, write_folder
from reference.storage import LocalStore

BUNDLE_NAME = "dataset.sttb"


def pack(dataset: str, output: str) -> None:
    from reference.stt.bundle import pack_bundle

    write_file(Path(output, BUNDLE_NAME), pack_bundle(LocalStore(dataset)))


def unpack(bundle: str, output: str) -> None:
    from reference.stt.bundle import unpack_bundle

    write_folder(Path(output), unpack_bundle(Path(bundle).read_bytes()))
