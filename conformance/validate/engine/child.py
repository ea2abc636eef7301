"""A Python process that exchanges pickles with its parent, and never outlives it."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any

_LENGTH_BYTES = 8


def _write(stream: IO[bytes], data: bytes) -> None:
    stream.write(len(data).to_bytes(_LENGTH_BYTES) + data)
    stream.flush()


def _messages(stream: IO[bytes]) -> Iterator[Any]:
    while len(head := stream.read(_LENGTH_BYTES)) == _LENGTH_BYTES:
        data = stream.read(int.from_bytes(head))
        if len(data) < int.from_bytes(head):
            return
        yield pickle.loads(data)


class Child:
    """Runs `serve()` of `module`, which talks back through a `Parent`."""

    def __init__(self, module: str) -> None:
        # The check in hand does no linear algebra, and each idle BLAS thread reserves memory.
        environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        claim = "from mortie_stt_conformance.names import claim; claim()"
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"{claim}; from {module} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            # Ctrl-C goes to the command alone, which decides how the rest ends.
            start_new_session=True,
        )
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
