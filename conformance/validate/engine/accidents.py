"""Says what a failed object really is, where moving files has put something else in its place."""

import re
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from conformance.report.findings import Findings, Severity
from conformance.validate.engine.kind import kinds
from reference.limits import OverLimit
from reference.storage import Missing, Store, Unreachable

ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst", ".7z")
_SNIFFED_BYTES = 512
_CHUNK = re.compile(r".*\.zarr/.*/(c|(c\.)?[0-9]+(\.[0-9]+)*)")
_ITS_FILE = re.compile(r"its (\w+\.json) ")
"""A finding on a folder may be about a file in it."""
_UNPACK = "unpack it, and validate the folder that comes out"


class Signature(NamedTuple):
    start: bytes
    """A pattern for the first bytes."""
    what: str
    advice: str
    fits_a_chunk: bool = False
    """A sound zarr chunk may start so too."""


SIGNATURES = (
    Signature(rb"\Z", "empty", "copy or download it again"),
    Signature(rb"version https://git-lfs\.", "a Git LFS pointer, not the file", "run `git lfs pull`"),
    Signature(rb"[./]*(git/)?annex/objects/", "a git-annex pointer, not the file", "run `git annex get`"),
    Signature(
        rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|!--|html|head|body)",
        "a saved HTML page, such as a login or an error page",
        "download the file itself, by its raw URL",
    ),
    Signature(
        rb"(<\?xml[^>]*>)?\s*<Error>",
        "a bucket's saved error message",
        "check your access and download it again",
    ),
    Signature(rb"PK(\x03\x04|\x05\x06)", "a zip archive", _UNPACK, True),
    Signature(rb"(?s).{257}ustar(\x00|  \x00)", "a tar archive", _UNPACK, True),
    Signature(rb"7z\xbc\xaf\x27\x1c", "a 7z archive", _UNPACK, True),
    Signature(rb"\x1f\x8b\x08", "compressed with gzip", "decompress it with gunzip", True),
    Signature(rb"BZh[1-9]1AY", "compressed with bzip2", "decompress it with bunzip2", True),
    Signature(rb"\xfd7zXZ\x00", "compressed with xz", "decompress it with unxz", True),
    Signature(
        rb"\x00{512}|\x00{16,}\Z", "zeros where its start should be", "copy or download it again", True
    ),
)
_PACKED_TAR = re.compile(r"(?i).*\.(tgz|tar\.\w+)")


def accident_of(store: Store, key: str) -> str | None:
    """What the object is and what to do about it, to follow "it is"."""
    with suppress(Missing, OverLimit, Unreachable):
        start = store.read_range(key, 0, _SNIFFED_BYTES)
        for each in SIGNATURES:
            if re.match(each.start, start) and not (each.fits_a_chunk and _CHUNK.fullmatch(key)):
                if each.fits_a_chunk and _PACKED_TAR.fullmatch(key):
                    return f"a compressed tar archive; {_UNPACK}"
                return f"{each.what}; {each.advice}"
    return None


def name_accidents(store: Store, findings: Findings) -> None:
    """Reword the samples that a report will show. What a baseline pins stays as it is."""
    suffixes = tuple(suffix for kind in kinds() for suffix in kind.suffixes)
    accident = cache(lambda key: accident_of(store, key))
    for (_, severity), tally in findings.tallies.items():
        tally.trim()
        for sample in tally.samples if severity is not Severity.NOTE else ():
            key, _, within = sample["place"].partition(", ")
            if inner := _ITS_FILE.match(sample["message"]):
                key = f"{key}/{inner[1]}"
            is_data = key.lower().endswith(suffixes) or _CHUNK.fullmatch(key)
            if is_data and "tile " not in within and (what := accident(key)):
                sample.update(
                    message=f"{inner[0] if inner else 'the file '}is {what}", expected="", actual=""
                )
                sample.pop("with_units", None)
