"""A Python process that exchanges pickles with its parent, and never outlives it."""

import gc
import importlib
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NoReturn

from reference.limits import MIB

_LENGTH_BYTES = 8
_TUNING = {
    # The check in hand does no linear algebra, and each idle BLAS thread reserves memory.
    "OPENBLAS_NUM_THREADS": "1",
    # Otherwise glibc returns each large array to the system, and pays page faults for the next.
    "MALLOC_MMAP_THRESHOLD_": str(16 * MIB),
    "MALLOC_TRIM_THRESHOLD_": str(48 * MIB),
}


def _write(stream: IO[bytes], data: bytes) -> None:
    stream.write(len(data).to_bytes(_LENGTH_BYTES) + data)
    stream.flush()


def _messages(stream: IO[bytes]) -> Iterator[Any]:
    while len(head := stream.read(_LENGTH_BYTES)) == _LENGTH_BYTES:
        data = stream.read(int.from_bytes(head))
        if len(data) < int.from_bytes(head):
            return
        yield pickle.loads(data)


def _spawn(module: str, arguments: Sequence[str]) -> subprocess.Popen[bytes]:
    claim = "from mortie_stt_conformance.names import claim; claim()"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"{claim}; from {module} import serve; serve()", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**_TUNING, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        # Ctrl-C goes to the command alone, which decides how the rest ends.
        start_new_session=True,
    )


class _Fork:
    """Stands in for `_spawn`. It has this process's libraries already, so it is at work in milliseconds."""

    def __init__(self, module: str) -> None:
        (requests, to_child), (from_child, replies) = os.pipe(), os.pipe()
        self.pid = os.fork()
        if not self.pid:
            self._serve(module, requests, replies)
        os.close(requests)
        os.close(replies)
        self.stdin, self.stdout = os.fdopen(to_child, "wb"), os.fdopen(from_child, "rb")
        self.returncode: int | None = None
        self._waiting = threading.Lock()

    def wait(self) -> int:
        with self._waiting:
            if self.returncode is None:
                self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
            return self.returncode

    def kill(self) -> None:
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)

    @staticmethod
    def _serve(module: str, requests: int, replies: int) -> NoReturn:
        try:
            # The parent's objects must not be finalized here, and its pipes must close when it does.
            gc.freeze()
            os.dup2(requests, 0)
            os.dup2(replies, 1)
            os.closerange(3, max(int(each.name) for each in Path("/proc/self/fd").iterdir()) + 1)
            importlib.import_module(module).serve()
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)


class Child:
    """Runs `serve()` of `module`, which talks back through a `Parent`."""

    def __init__(self, module: str, forks: bool = False, arguments: Sequence[str] = ()) -> None:
        self.process = _Fork(module) if forks else _spawn(module, arguments)
        self._sender = ThreadPoolExecutor(1)

    def send(self, message: object) -> None:
        """Never blocks. That the child has died shows as the end of `messages`."""
        assert self.process.stdin
        self._sender.submit(_write, self.process.stdin, pickle.dumps(message, pickle.HIGHEST_PROTOCOL))

    def messages(self) -> Iterator[Any]:
        assert self.process.stdout
        with self.process.stdout:
            yield from _messages(self.process.stdout)

    def end(self) -> None:
        assert self.process.stdin
        self.process.kill()
        self.process.wait()
        self._sender.shutdown(cancel_futures=True)
        with suppress(OSError):
            self.process.stdin.close()


class Parent:
    """The child's end of the pipes."""

    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        self._sending = threading.Lock()
        # A library that prints must not garble the pipe.
        os.dup2(2, 1)

    def send(self, message: object) -> None:
        data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        with self._sending, suppress(BrokenPipeError):
            _write(self._output, data)

    def messages(self) -> Iterator[Any]:
        """Ends this process when the parent has gone."""
        yield from _messages(self._input)
        os._exit(1)
