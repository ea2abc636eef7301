"""A fault that fuzzing found, and how it is made small."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from conformance import wire
from conformance.fuzzing.mutation import Mutator
from conformance.fuzzing.targeted.demands import group_of
from conformance.fuzzing.targeted.inputs import CODECS, Input
from conformance.runner.delivery import Courier
from conformance.runner.judging import Judgement, judge
from conformance.runner.shrinking import smallest
from conformance.suite.engine.case import Group
from conformance.suite.engine.expectation import Refusal
from conformance.suite.engine.family import staged, touches_disk
from conformance.targets.client import Client
from reference.limits import OverLimit
from reference.requirement import Rejected

_TRIES = 300
# Each of these tries writes a dataset, or restarts the target.
_COSTLY_TRIES = 25
_VALUES = re.compile(r"""'.*'|".*"|\S*/\S*|\b[0-9a-f]{32}\b|-?[0-9][0-9a-fx.,]*""", re.DOTALL)


@dataclass(frozen=True)
class Fault:
    entry: str
    group: Group
    """Of one case."""
    judgement: Judgement

    @property
    def manner(self) -> tuple[object, ...]:
        """Equal for faults whose findings differ only in their values."""
        severity, miss, how = self.judgement
        return (
            self.entry,
            miss.requirement,
            severity,
            "" if how == "incident" else _VALUES.sub("", miss.message),
        )

    @property
    def signature(self) -> tuple[object, ...]:
        return *self.manner, self.refusal

    @cached_property
    def refusal(self) -> str | None:
        """If the target accepted what it must refuse, the oracle's reason without its values."""
        if self.group.cases[0].expect != Refusal() or self.judgement.how in (
            "incident",
            "error",
            "unsupported",
        ):
            return None
        operation = self.group.operation
        with staged(operation, self.given.arguments) as arguments:
            try:
                operation.oracle(*(arguments[name] for name in operation.parameters))
            except Rejected as refusal:
                return _VALUES.sub("", refusal.message)
        return ""

    @cached_property
    def given(self) -> Input:
        return Input.of(self.group.operation, self.group.cases[0])


class _Search:
    """Holds the smallest input so far that shows a fault."""

    def __init__(self, fault: Fault, client: Client) -> None:
        self.fault, self._client = fault, client
        costly = touches_disk(fault.group.operation) or fault.judgement.how == "incident"
        self.tries = _COSTLY_TRIES if costly else _TRIES

    def adopt(self, candidate: Input) -> bool:
        entry = self.fault.entry
        # An input that the reference itself fails on is no smaller example.
        with suppress(Exception):
            courier, group = Courier(self._client), group_of(candidate)
            if not (group and courier.is_within_limits(group, group.cases[0])):
                return False
            for answer in courier.deliver(entry, group, group.cases):
                judgement = judge(group, group.cases[0], answer)
                if judgement and (found := Fault(entry, group, judgement)).signature == self.fault.signature:
                    self.fault = found
                    return True
        return False


def cut_down(fault: Fault, client: Client) -> Fault:
    """Simplify the arguments that are not files."""
    search, given = _Search(fault, client), fault.given
    if not touches_disk(given.operation):
        kind = wire.record(**given.operation.parameters)
        smallest(
            kind, given.arguments, lambda each: search.adopt(replace(given, arguments=each)), search.tries
        )
    return search.fault


def minimised(fault: Fault, client: Client) -> Fault:
    """Cut pieces out. Checksums and counts resist that, so also keep any resealed change that is smaller."""
    search, operation = _Search(fault, client), fault.group.operation
    if codec := CODECS.get(operation.name):
        whole, data = fault.given, fault.given.arguments["data"]

        def fails_with(items: Sequence[object]) -> bool:
            return search.adopt(replace(whole, arguments={"data": codec.holding(data, items)}))

        with suppress(Rejected, OverLimit):
            smallest(wire.list_of(wire.NOTHING), list(codec.items(data)), fails_with, search.tries)
    # A change to text could turn it into an example of another fault.
    mutator, left = Mutator(0), 0 if wire.TEXT in operation.parameters.values() else search.tries
    for _ in range(10 * left):
        given = search.fault.given
        if left and (candidate := given.mutated(mutator)).size < given.size:
            left -= 1
            search.adopt(candidate)
    return cut_down(search.fault, client)
