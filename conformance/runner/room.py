"""Tells a full temporary folder from a fault of the target."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from conformance.errors import CannotRun
from conformance.targets.messages import Reply
from reference.limits import MIB

_PROBE_BYTES = MIB
_LEAST_FREE_BYTES = 16 * MIB
"""A target may have cleared away the draft that filled the disk."""
_COMPLAINTS = ("no space left on device", "disk quota exceeded", "not enough space on the disk")


@contextmanager
def needing_room() -> Iterator[None]:
    """For our own writes to the temporary folder."""
    try:
        yield
    except OSError as error:
        raise _no_room(error.strerror or str(error)) from None


def require_room(reply: Reply) -> None:
    """Call it before holding a failure against a target that had files to write."""
    told = "" if reply.status == "ok" else str(reply.value).lower()
    if complaint := next((each for each in _COMPLAINTS if each in told), None):
        raise _no_room(f'the target says "{complaint}"')
    with needing_room(), tempfile.TemporaryFile() as probe:
        # The free space tells nothing of a quota, or of a disk that is out of inodes.
        probe.write(bytes(_PROBE_BYTES))
        free = shutil.disk_usage(tempfile.gettempdir()).free
    if free < _LEAST_FREE_BYTES:
        raise _no_room(f"only {free:,} bytes are free")


def _no_room(cause: str) -> CannotRun:
    where = f" {tempfile.tempdir}" if tempfile.tempdir else ""
    return CannotRun(
        f"Cannot write in the temporary folder{where}: {cause}. Free some space, or name another in TMPDIR."
    )
