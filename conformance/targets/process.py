"""A child process that exchanges lines, and that can neither block us nor outlive us."""

import contextlib
import os
import queue
import signal
import subprocess
import threading
import time
from collections.abc import Callable

import psutil

from conformance.limits import REPLY_BYTES
from conformance.targets.target import Target

_LOG_BYTES = 2000
_POLL_SECONDS = 0.1


class Incident(Exception):
    """The target crashed, hung or broke the protocol. The message completes "The target ..."."""


class Hang(Incident):
    pass


def _loopback_unproxied() -> dict[str, str]:
    """Datasets are served on loopback, which a proxy could not reach."""
    hosts = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or "localhost"
    return dict.fromkeys(("no_proxy", "NO_PROXY"), hosts if hosts == "*" else f"{hosts},127.0.0.1")


class Process:
    def __init__(self, target: Target) -> None:
        self._child = subprocess.Popen(
            target.command,
            cwd=target.folder,
            env={**os.environ, **_loopback_unproxied(), **target.environment},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        self._line_limit = REPLY_BYTES.value
        self._outgoing: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        # Bounded, so that a flood fills the pipe and not our memory.
        self._incoming: queue.Queue[bytes] = queue.Queue(maxsize=2)
        self._log = b""
        self._ended = False
        self._log_reader = _spawn(self._read_log)
        _spawn(self._write)
        _spawn(self._read)

    def send(self, line: bytes) -> None:
        self._outgoing.put(line + b"\n")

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
        family: list[psutil.Process] = []
        try:
            if self._child.poll() is None:
                with contextlib.suppress(psutil.Error):
                    family = psutil.Process(self._child.pid).children(recursive=True)
            self._outgoing.put(None)
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(patience)
        finally:
            self._ended = True
            # The group holds orphans; the family holds children that left the group.
            if hasattr(os, "killpg"):
                with contextlib.suppress(OSError):
                    os.killpg(self._child.pid, signal.SIGKILL)
            for member in family:
                with contextlib.suppress(psutil.Error):
                    member.kill()
            self._child.kill()
            self._child.wait()

    def _crash(self) -> Incident:
        try:
            status = self._child.wait(1)
        except subprocess.TimeoutExpired:
            return Incident("closed its standard output")
        self._log_reader.join(0.5)
        how = f"exited with status {status}" if status >= 0 else f"was killed ({signal.strsignal(-status)})"
        last = [line.strip() for line in self._log.decode(errors="replace").splitlines() if line.strip()]
        return Incident(f"{how}; its last output was: {' | '.join(last[-6:])[-450:]}" if last else how)

    def _write(self) -> None:
        assert self._child.stdin
        with contextlib.suppress(OSError), self._child.stdin as stream:
            while (line := self._outgoing.get()) is not None:
                stream.write(line)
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

    def _read_log(self) -> None:
        assert self._child.stderr
        with self._child.stderr as stream:
            while chunk := os.read(stream.fileno(), 1 << 16):
                self._log = (self._log + chunk)[-_LOG_BYTES:]


def _spawn(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
