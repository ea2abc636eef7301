"""A child process that exchanges lines, and that can neither block us nor outlive us."""

import contextlib
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable

from conformance.limits import REPLY_BYTES
from conformance.targets import reaper
from conformance.targets.log import Log, Transcript
from conformance.targets.target import Target

_POLL_SECONDS = 0.1
_PIPE_BYTES = 1 << 16


class Incident(Exception):
    """The target crashed, hung or broke the protocol. The message completes "The target ..."."""


class Hang(Incident):
    pass


class Swollen(Incident):
    """It was stopped for taking more memory than a case allows."""


def _loopback_unproxied() -> dict[str, str]:
    """Datasets are served on loopback, which a proxy could not reach."""
    hosts = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or "localhost"
    return dict.fromkeys(("no_proxy", "NO_PROXY"), hosts if hosts == "*" else f"{hosts},127.0.0.1")


class Process:
    def __init__(self, target: Target, transcript: Transcript | None = None) -> None:
        self._child = subprocess.Popen(
            target.command,
            bufsize=_PIPE_BYTES,
            cwd=target.folder,
            env={**os.environ, **_loopback_unproxied(), **target.environment},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        self.pid = self._child.pid
        # In a session of its own, so that whatever kills our process group spares it.
        self._reaper = subprocess.Popen(
            [sys.executable, "-P", reaper.__file__, str(self.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._line_limit = REPLY_BYTES.value
        self._outgoing: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        # Bounded, so that a flood fills the pipe and not our memory.
        self._incoming: queue.Queue[bytes] = queue.Queue(maxsize=2)
        self._ended = False
        assert self._child.stderr
        self.log = Log(self._child.stderr, transcript)
        _spawn(self._write)
        _spawn(self._read)

    def send(self, line: bytes) -> None:
        self._outgoing.put(line)

    def receive(self, deadline: float) -> bytes | None:
        """Return the next line, or None at the deadline."""
        while (left := deadline - time.monotonic()) > 0:
            # A helper of the target may hold the pipe open, so its end is not the only sign of death.
            dead = self._child.poll() is not None
            try:
                line = self._incoming.get(timeout=min(left, _POLL_SECONDS))
            except queue.Empty:
                if dead:
                    raise self._crash() from None
                continue
            if not line:
                raise self._crash()
            if len(line) > self._line_limit:
                raise Incident(
                    f"flooded standard output with a line of over {self._line_limit:,} bytes "
                    f"(--limit {REPLY_BYTES.name}=N raises this)"
                )
            return line
        return None

    def end(self, patience: float = 0) -> None:
        """Close its input, wait at most `patience` seconds, then kill it and all that it started."""
        if self._ended:
            return
        family = reaper.family_of(self.pid) if self._child.poll() is None else []
        try:
            self._outgoing.put(None)
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(patience)
        finally:
            self._ended = True
            reaper.kill(self.pid, family)
            self._reaper.kill()
            self._reaper.communicate()
            self._child.kill()
            self._child.wait()

    def _crash(self) -> Incident:
        try:
            status = self._child.wait(1)
        except subprocess.TimeoutExpired:
            return Incident("closed its standard output")
        how = f"exited with status {status}" if status >= 0 else f"was killed ({signal.strsignal(-status)})"
        last = [line.strip() for line in self.log.last_words().splitlines() if line.strip()]
        return Incident(f"{how}; its last output was: {' | '.join(last[-6:])[-450:]}" if last else how)

    def _write(self) -> None:
        assert self._child.stdin
        with contextlib.suppress(OSError), self._child.stdin as stream:
            while (line := self._outgoing.get()) is not None:
                stream.writelines((line, b"\n"))
                stream.flush()

    def _read(self) -> None:
        assert self._child.stdout
        with self._child.stdout as stream:
            line = b"start"
            while line and not self._ended:
                line = stream.readline(self._line_limit + 1)
                while not self._ended:
                    with contextlib.suppress(queue.Full):
                        self._incoming.put(line, timeout=_POLL_SECONDS)
                        break


def _spawn(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
