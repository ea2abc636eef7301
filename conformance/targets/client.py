"""A conversation with a target, which is started again after each incident."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from conformance.errors import CannotRun
from conformance.suite.engine.registry import operations
from conformance.targets import messages
from conformance.targets.messages import Hello, Reply
from conformance.targets.process import Hang, Incident, Process
from conformance.targets.target import Target

_MAX_STRAY_LINES = 10_000
# A stray line is often a garbled reply, so waiting the whole time-out after one would be waste.
_GRACE_SECONDS = 2.0
_EXIT_SECONDS = 1.0
_LEAST_TIMEOUT = 2.0


class Client:
    hello: Hello

    def __init__(self, target: Target) -> None:
        self.target = target
        self.timeout = target.timeout
        self.slowest = 0.0
        """The longest that an answer has taken, in seconds."""
        self.hung: set[str] = set()
        """The entry points that hung on a single case. They get less time from then on."""
        self.stray: str | None = None
        """The first line that was not the awaited reply, in a request that did get its reply."""
        self._process: Process | None = None
        self._last_id = 0

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._stop(_EXIT_SECONDS if kind is None else 0)

    def ask(self, entry: str, items: Sequence[Mapping[str, Any]], stretch: float = 1) -> list[Reply]:
        """Return one reply for each item, or raise `Incident`. It may take `stretch` time-outs."""
        try:
            answer = self.request({"type": "run", "operation": entry, "items": items}, stretch)
            return messages.read_results(answer, len(items))
        except Incident as incident:
            if isinstance(incident, Hang) and len(items) == 1:
                self.hung.add(entry)
            self._stop()
            raise

    def request(self, message: Mapping[str, Any], stretch: float = 1) -> dict[str, Any]:
        if self._process is None:
            self._start()
        self._last_id += 1
        self._send({**message, "id": self._last_id})
        started, timeout = time.monotonic(), self.timeout
        if message.get("operation") in self.hung:
            timeout = min(timeout, max(_LEAST_TIMEOUT, 20 * self.slowest))
        try:
            answer = self._await(
                lambda reply: reply.get("id") == self._last_id and "type" not in reply,
                timeout * stretch,
                max(_GRACE_SECONDS, 10 * self.slowest) * stretch,
            )
        except Incident:
            self._stop()
            raise
        self.slowest = max(self.slowest, (time.monotonic() - started) / stretch)
        return answer

    def _start(self) -> None:
        target = self.target
        try:
            self._process = Process(target)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise CannotRun(f"Cannot start {target.command[0]}: {cause}. {target.advice}") from None
        try:
            self._send(messages.greeting(operations().values()))
            patience = target.startup_timeout
            self.hello = messages.read_hello(self._await(messages.is_hello, patience, patience))
        except BaseException as error:
            self._stop()
            if isinstance(error, Incident):
                raise CannotRun(f"The target {target.label} {error}. {target.advice}") from None
            raise

    def _send(self, message: Mapping[str, Any]) -> None:
        assert self._process
        self._process.send(messages.line_of(message))

    def _await(
        self,
        is_reply: Callable[[Mapping[str, Any]], bool],
        timeout: float,
        grace: float,
    ) -> dict[str, Any]:
        assert self._process
        deadline = time.monotonic() + timeout
        stray = None
        for _ in range(_MAX_STRAY_LINES):
            line = self._process.receive(deadline)
            if line is None and stray is None:
                raise Hang(f"gave no answer within {timeout:.3g} s (it must flush after each line)")
            if line is None:
                raise Hang(f"wrote a line that is not the reply to this request: {stray}")
            reply = messages.parse_line(line)
            if reply is not None and is_reply(reply):
                self.stray = self.stray or stray
                return reply
            if stray is None and line.strip():
                stray = line[:200].decode(errors="replace").strip()
                deadline = min(deadline, time.monotonic() + grace)
        raise Incident(f"flooded standard output with over {_MAX_STRAY_LINES:,} lines such as: {stray}")

    def _stop(self, patience: float = 0) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.end(patience)
