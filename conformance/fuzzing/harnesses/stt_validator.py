"""The STT validator, whole. An input holds a dataset's files."""

from collections.abc import Iterator

from conformance.fuzzing.container import join_files, split_files
from conformance.fuzzing.harness import Harness, Refused, outcome, require
from conformance.fuzzing.seeds import datasets_of
from conformance.fuzzing.stt.datasets import Files, mutate_dataset
from conformance.fuzzing.validation import is_valid
from conformance.validate.stt import validate
from reference.storage import MemoryStore
from reference.stt.features import Tile
from reference.stt.reader import Dataset


def check(data: bytes) -> None:
    files = split_files(data)
    valid = is_valid(validate, files)
    whole, ranged = outcome(_read, files, len(data)), outcome(_read, files, 0)
    if valid:
        require(
            not isinstance(whole, Refused), f"the reader reads a valid dataset, but it gave {whole!r:.200}"
        )
        require(repr(whole) == repr(ranged), "a directory gives the same tiles whole and by range")


def _read(files: Files, whole_load_bytes: int) -> list[Tile]:
    dataset = Dataset(MemoryStore(files), whole_load_bytes)
    dataset.query(zoom=1, window=(0, 1 << 62), lod=True)
    return list(dataset.read_many(dataset.entries()))


def seeds() -> Iterator[bytes]:
    for operation in ("stt/stt_open", "stt/stt_list", "stt/stt_read", "stt/stt_query"):
        yield from map(join_files, datasets_of(operation, "dataset"))


HARNESS = Harness(
    check=check,
    seeds=seeds,
    mutate=lambda data, mutator: join_files(mutate_dataset(split_files(data), mutator)),
    covers=("conformance.validate.stt", "reference.stt.reader", "reference.stt.exact.pages"),
    max_length=16_384,
)
