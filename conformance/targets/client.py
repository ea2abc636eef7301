"""A conversation with a target, which is started again after each incident."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from conformance.errors import CannotRun
from conformance.suite.engine.index import signatures
from conformance.targets import messages
from conformance.targets.log import Mark, Transcript
from conformance.targets.messages import Hello, Reply
from conformance.targets.patience import Wait
from conformance.targets.process import Hang, Incident, Process
from conformance.targets.target import Target

_MAX_STRAY_LINES = 10_000
# A stray line is often a garbled reply, so waiting the whole time-out after one would be waste.
_GRACE_SECONDS = 2.0
_EXIT_SECONDS = 1.0
_LEAST_TIMEOUT = 2.0


class Client:
    hello: Hello

    def __init__(self, target: Target, transcript: Transcript | None = None) -> None:
        self.target = target
        self.transcript = transcript
        self.timeout = target.timeout
        self.slowest = 0.0
        """The longest that an answer has taken, in seconds."""
        self.hung: set[str] = set()
        """The entry points that hung on a single case. They get less time from then on."""
        self.stray: str | None = None
        """The first line that was not the awaited reply, in a request that did get its reply."""
        self.log = ""
        """The end of what the target wrote to standard error during the last request."""
        self.memory_margin: int | None = None
        """While set, a target that grows by more during a request is stopped."""
        self._process: Process | None = None
        self._greeted = False
        self._asked: set[str] = set()
        self._warm: set[str] = set()
        """The entry points that this process has answered for."""
        self._warm_up = 0.0
        """The longest that a first request has taken."""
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
        entry, started, timeout = message.get("operation", ""), time.monotonic(), self.timeout
        if entry in self.hung:
            timeout = min(timeout, max(_LEAST_TIMEOUT, 20 * self.slowest))
        try:
            answer = self._exchange(
                {**message, "id": self._last_id},
                lambda reply: reply.get("id") == self._last_id and "type" not in reply,
                timeout * stretch + self._time_to_load(entry),
                max(_GRACE_SECONDS, 10 * self.slowest) * stretch,
            )
        except Incident:
            self._stop()
            raise
        took = (time.monotonic() - started) / stretch
        self.slowest = max(self.slowest, took)
        if entry not in self._warm:
            self._warm.add(entry)
            self._warm_up = max(self._warm_up, took)
        return answer

    def _time_to_load(self, entry: str) -> float:
        """An entry point may import its library when first called, and must again after a restart."""
        if entry in self._warm:
            return 0
        first = entry not in self._asked
        self._asked.add(entry)
        return self.target.startup_timeout if first else min(2 * self._warm_up, self.target.startup_timeout)

    def _start(self) -> None:
        target = self.target
        try:
            self._process = Process(target, self.transcript)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise CannotRun(f"Cannot start {target.command[0]}: {cause}. {target.advice}") from None
        self._warm.clear()
        try:
            greeting, patience = messages.greeting(signatures().values()), target.startup_timeout
            self.hello = messages.read_hello(self._exchange(greeting, messages.is_hello, patience, patience))
            self._greeted = True
        except BaseException as error:
            self._stop()
            if isinstance(error, Incident):
                raise CannotRun(f"The target {target.label} {error}. {target.advice}") from None
            raise

    def _exchange(
        self,
        message: Mapping[str, Any],
        is_reply: Callable[[Mapping[str, Any]], bool],
        timeout: float,
        grace: float,
    ) -> dict[str, Any]:
        process, line = self._process, messages.line_of(message)
        assert process
        # Memory is gauged from before the request, and never during a restart.
        wait = Wait(process, timeout, self.memory_margin if "id" in message else None)
        self._transcribe(">", line)
        process.send(line)
        try:
            return self._await(wait, is_reply, timeout, grace)
        except Incident as incident:
            self._transcribe("#", f"The target {incident}.")
            raise
        finally:
            self.log = process.log.take()

    def _transcribe(self, mark: Mark, text: bytes | str) -> None:
        if self.transcript:
            self.transcript.add(mark, text)

    def _await(
        self, wait: Wait, is_reply: Callable[[Mapping[str, Any]], bool], timeout: float, grace: float
    ) -> dict[str, Any]:
        stray = None
        for _ in range(_MAX_STRAY_LINES):
            line = wait.line()
            if line is None and stray is None:
                advice = "" if self._greeted else " (it must flush after each line)"
                raise Hang(f"gave no answer within {timeout:.3g} s{advice}")
            if line is None:
                raise Hang(f"wrote a line that is not the reply to this request: {stray}")
            self._transcribe("<", line)
            reply = messages.parse_line(line)
            if reply is not None and is_reply(reply):
                self.stray = self.stray or stray
                return reply
            if stray is None and line.strip():
                stray = line[:200].decode(errors="replace").strip()
                wait.shorten(grace)
        raise Incident(f"flooded standard output with over {_MAX_STRAY_LINES:,} lines such as: {stray}")

    def _stop(self, patience: float = 0) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.end(patience)
