"""The file in which `--cache` keeps the results for one dataset and one set of options: gzipped JSON."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

import conformance
import reference
from conformance.validate.engine.plain import to_text
from reference.files import write_file
from reference.limits import MIB

CACHE_VERSION = 1
_MOST_BYTES = 1024 * MIB
_DECODERS = ("numpy", "pyarrow", "zstandard", "numcodecs", "h3")


@dataclass
class Contents:
    results: dict[str, str] = field(default_factory=dict)
    """Each unit's record as text, by the digest of the unit."""
    batches: list[list[str]] = field(default_factory=list)
    """The names of the things that shared a unit."""


class CacheFile:
    def __init__(self, folder: Path, *job: object) -> None:
        """`job` is all that bears on a result, apart from the tool, the unit and its objects."""
        self.path = folder / f"{digest_of(job)}.jsonl.gz"
        self._header = {"cache_version": CACHE_VERSION, "tool": _tool(), "job": digest_of(job)}

    def read(self) -> Contents:
        """Empty if the file is absent, damaged or from another version. gzip's checksum shows damage."""
        try:
            if not self.path.is_file():
                return Contents()
            with gzip.open(self.path) as file:
                data = file.read(_MOST_BYTES)
                if file.read(1):
                    return Contents()
            header, batches, *lines = data.decode("ascii").splitlines()
            if json.loads(header) != self._header:
                return Contents()
            results = {key: text[:-1] for key, text in (line[2:].split('",', 1) for line in lines)}
            return Contents(results, [list(map(str, batch)) for batch in json.loads(batches)])
        except (OSError, EOFError, zlib.error, ValueError, TypeError, RecursionError):
            return Contents()

    def write(self, contents: Contents) -> None:
        lines = [json.dumps(self._header), json.dumps(contents.batches)]
        lines += [f'["{key}",{text}]' for key, text in contents.results.items()]
        write_file(self.path, gzip.compress("\n".join(lines).encode("ascii"), compresslevel=1))


def digest_of(value: object) -> str:
    return hashlib.blake2b(to_text(value).encode(), digest_size=16).hexdigest()


def _tool() -> str:
    """The code counts as well as the version, which stays the same between releases."""
    digest = hashlib.blake2b(digest_size=16)
    for part in _ingredients():
        digest.update(part)
    return f"{conformance.__version__}+{digest.hexdigest()}"


def _ingredients() -> Iterator[bytes]:
    ours = Path(conformance.__file__).parent
    for folder in (ours / "validate", ours / "report", Path(reference.__file__).parent):
        yield from (path.read_bytes() for path in sorted(folder.rglob("*.py")))
    yield from (metadata.version(name).encode() for name in _DECODERS)
