"""A target's standard error, and the record of a whole conversation."""

import os
import select
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Literal

from conformance.errors import CannotRun
from conformance.text import printable

_KEPT_BYTES = 2000
_CATCH_UP_SECONDS = 1.0

Mark = Literal[">", "<", "!", "#"]
"""To the target, from it, its standard error, and a remark of ours."""


class Transcript:
    """Written as it happens, so that it is of use after a kill too."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._failure: OSError | None = None
        self._lock = threading.Lock()
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = path.open("w", encoding="utf-8")

    def add(self, mark: Mark, text: bytes | str) -> None:
        lines = (text.encode(errors="replace") if isinstance(text, str) else text).splitlines()
        with self._lock:
            if self._file.closed:
                return
            try:
                for line in lines:
                    self._file.write(f"{mark} {printable(line.decode(errors='backslashreplace'))}\n")
                self._file.flush()
            except OSError as error:
                self._failure = error

    def close(self) -> None:
        with self._lock, suppress(OSError):
            self._file.close()
        if self._failure:
            raise CannotRun(
                f"Cannot write --transcript {self._path}: {self._failure.strerror}. Choose another place."
            )


class Log:
    """Follows a pipe, so that a talkative target never blocks, and keeps the end of what came."""

    def __init__(self, stream: IO[bytes], transcript: Transcript | None) -> None:
        self._stream, self._transcript = stream, transcript
        self._tail = b""
        self._holds_a_chunk = False
        self._lock = threading.Lock()
        self._reader = threading.Thread(target=self._follow, daemon=True)
        self._reader.start()

    def take(self) -> str:
        """Return the end of what was written since the last call."""
        deadline = time.monotonic() + _CATCH_UP_SECONDS
        while True:
            with self._lock:
                behind = not self._stream.closed and (self._has_bytes(0) or self._holds_a_chunk)
                if not behind or time.monotonic() > deadline:
                    tail, self._tail = self._tail, b""
                    return tail.decode(errors="replace").strip()
            time.sleep(0.001)

    def last_words(self) -> str:
        """What `take` will return, once the process has ended."""
        self._reader.join(0.5)
        return self._tail.decode(errors="replace")

    def _has_bytes(self, milliseconds: int | None) -> bool:
        # Windows cannot poll a pipe, so there a late line may be counted to the next request.
        if not hasattr(select, "poll"):
            return False
        poller = select.poll()
        poller.register(self._stream, select.POLLIN)
        return bool(poller.poll(milliseconds))

    def _follow(self) -> None:
        chunk = b"start"
        while chunk:
            self._holds_a_chunk = self._has_bytes(None)
            chunk = os.read(self._stream.fileno(), 1 << 16)
            if self._transcript:
                self._transcript.add("!", chunk)
            with self._lock:
                self._tail = (self._tail + chunk)[-_KEPT_BYTES:]
                self._holds_a_chunk = False
                if not chunk:
                    self._stream.close()
