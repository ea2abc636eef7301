"""Gets an answer for each case, and pins a crash, hang or garbled line on the one case that causes it."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from conformance import wire
from conformance.limits import OUTPUT_BYTES
from conformance.runner.claims import limits_of
from conformance.runner.limits import beyond, stretch
from conformance.runner.room import needing_room
from conformance.runner.scratch import Scratch
from conformance.suite.engine.case import Case, Group
from conformance.suite.engine.expectation import Survival
from conformance.suite.engine.family import stage, touches_disk
from conformance.suite.engine.operation import Fetch
from conformance.suite.engine.profiles import STT_READER
from conformance.targets.client import Client
from conformance.targets.messages import Reply
from conformance.targets.process import Hang, Incident, Swollen
from reference.limits import OverLimit
from reference.requirement import Level
from reference.storage import LocalStore, Missing, Unreachable

_BATCH = 256
# Each incident costs a restart, and a hang a time-out too. These bound what a broken target can cost.
_HANG_COST = 3
_GROUP_PATIENCE = 4
_ENTRY_PATIENCE = 9
_SILENT_PATIENCE = 12
_MOST_ASKED_AGAIN = 2000


@dataclass(frozen=True)
class Answer:
    reply: Reply
    paths: Mapping[str, str] = field(default_factory=dict)
    """Where the datasets and output folders are, until the next answer is asked for."""
    output: Mapping[str, bytes] = field(default_factory=dict)
    fetches: Sequence[Fetch] = ()
    log: str | None = ""
    """The target's standard error. None if there was some, but for a whole batch."""
    checked: set[str] = field(default_factory=set)
    """Filled in by the judge: see `Trial.checked`."""


class Courier:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.unexplained: list[tuple[Group, str]] = []
        """The group and the incident, for each batch that failed although its cases pass one by one."""
        self.answered = 0
        self.results = 0
        """The answers that were a value or a refusal."""
        self.scratch = Scratch()
        self._batch = _BATCH
        self._asked_again = 0
        self._cost: Counter[tuple[str, str]] = Counter()
        self._cost_since_answer = 0

    @property
    def gave_up(self) -> bool:
        """Whether the target has stopped answering altogether."""
        return self._cost_since_answer >= _SILENT_PATIENCE

    @property
    def never_answered(self) -> bool:
        """Whether it failed every request, in more than one group of cases."""
        return not self.answered and self._cost_since_answer > _GROUP_PATIENCE

    def deliver(self, entry: str, group: Group, cases: Sequence[Case]) -> Iterator[Answer]:
        """Yield answers in the order of `cases`. They end early if the target keeps failing."""
        done = 0
        while done < len(cases) and self.willing(entry, group):
            batch = cases[done : done + (1 if touches_disk(group.operation) else self._batch)]
            done += len(batch)
            if len(batch) == 1:
                yield from self._alone(entry, group, batch[0])
                continue
            try:
                replies = self.client.ask(entry, [case.input for case in batch])
            except Incident as incident:
                yield from self._one_by_one(entry, group, batch, incident)
            else:
                self._note_answers(replies)
                log = None if self.client.log else ""
                yield from (Answer(reply, log=log) for reply in replies)

    def is_within_limits(self, group: Group, case: Case) -> bool:
        return not beyond(limits_of(self.client.hello), group.operation, case)

    def willing(self, entry: str, group: Group) -> bool:
        spent = self._cost[entry, group.id] >= _GROUP_PATIENCE or self._cost[entry, ""] >= _ENTRY_PATIENCE
        return not spent and not self.gave_up

    def _one_by_one(
        self, entry: str, group: Group, batch: Sequence[Case], cause: Incident
    ) -> Iterator[Answer]:
        started, explained = time.monotonic(), False
        for case in batch:
            if not self.willing(entry, group):
                return
            for answer in self._alone(entry, group, case):
                explained |= answer.reply.status == "incident"
                yield answer
        if not explained:
            self._batch = max(1, len(batch) // 8)
            merely_slow = isinstance(cause, Hang) and time.monotonic() - started > self.client.timeout / 2
            if not merely_slow:
                self.unexplained.append((group, f"{cause}, on a batch of {len(batch)} cases of {entry}"))

    def _alone(self, entry: str, group: Group, case: Case) -> Iterator[Answer]:
        operation = group.operation
        if not touches_disk(operation):
            yield Answer(self._ask(entry, group, case, {}), log=self.client.log)
            return
        with self.scratch.folder() as scratch:
            with needing_room():
                paths = stage(operation, case.datasets, Path(scratch))
            if operation.audit:
                yield self._over_http(entry, group, case, paths)
                return
            reply = self._ask(entry, group, case, paths)
            output: dict[str, bytes] = {}
            try:
                for name, kind in operation.parameters.items():
                    if kind == wire.OUTPUT and reply.status == "ok":
                        output |= _read_output(paths[name])
            except (Missing, Unreachable, OverLimit) as error:
                reply = Reply("error", f"its output cannot be read: {error}")
            yield Answer(_without(scratch, reply), paths, output, log=self.client.log.replace(scratch, "..."))

    def _over_http(self, entry: str, group: Group, case: Case, paths: Mapping[str, str]) -> Answer:
        from conformance.runner.serving import earlier_deploy, serving
        from conformance.suite.stt.hosts import HABITS, Habit

        ((name, path),), habit = paths.items(), HABITS.get(group.id)
        with serving(path, habit) as (url, fetches):
            if habit is Habit.REDEPLOYS:
                with earlier_deploy(path):
                    self._ask(entry, group, case, {name: url})
            reply = _without(url, self._ask(entry, group, case, {name: url}))
        return Answer(reply, paths, fetches=fetches, log=self.client.log.replace(url, "..."))

    def _ask(self, entry: str, group: Group, case: Case, paths: Mapping[str, str]) -> Reply:
        self.client.memory_margin = _memory_margin(group)
        try:
            (reply,) = self.client.ask(entry, [{**case.input, **paths}], stretch(case))
        except Swollen as incident:
            # We stopped it, and quickly, so it costs no patience.
            return Reply("incident", str(incident))
        except Incident as incident:
            self._note_incident(entry, group, case, incident)
            return Reply("incident", str(incident))
        finally:
            self.client.memory_margin = None
        self._note_answers([reply])
        return reply

    def log_of(self, entry: str, case: Case, answer: Answer) -> str:
        """What the target logs for this case, which is asked again alone if it came in a batch."""
        if answer.log is None and self._asked_again < _MOST_ASKED_AGAIN:
            self._asked_again += 1
            try:
                self.client.ask(entry, [case.input])
            except Incident:
                self._asked_again = _MOST_ASKED_AGAIN
            return self.client.log
        return answer.log or ""

    def _note_answers(self, replies: Sequence[Reply]) -> None:
        self.answered += len(replies)
        self.results += sum(reply.status in ("ok", "rejected") for reply in replies)
        self._cost_since_answer = 0

    def _note_incident(self, entry: str, group: Group, case: Case, incident: Incident) -> None:
        cost = _HANG_COST if isinstance(incident, Hang) else 1
        self._cost[entry, group.id] += cost
        # What is only a warning must not cost the cases that could be errors.
        if binds(group, case):
            self._cost[entry, ""] += cost
            self._cost_since_answer += cost


def binds(group: Group, case: Case) -> bool:
    """Whether it is an error to give no answer to this case."""
    return group.requirement.level is Level.MUST and case.expect != Survival()


def _memory_margin(group: Group) -> int | None:
    if group.operation.profile is not STT_READER:
        return None
    from conformance.suite.stt.resources import MEMORY_MARGINS

    return MEMORY_MARGINS.get(group.id)


def _without(place: str, reply: Reply) -> Reply:
    """A message may quote where its input lay, which differs from run to run."""
    return Reply(reply.status, reply.value.replace(place, "...")) if isinstance(reply.value, str) else reply


def _read_output(folder: str) -> dict[str, bytes]:
    store, files, total = LocalStore(folder), {}, 0
    for key in sorted(store.keys("")):
        files[key] = store.read(key, OUTPUT_BYTES)
        total += len(files[key])
        OUTPUT_BYTES.check(total)
    return files
