"""A fault that fuzzing found: told from others, made small, and saved as vectors."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from conformance import wire
from conformance.fuzzing.mutation import Mutator
from conformance.fuzzing.targeted.demands import group_of
from conformance.fuzzing.targeted.inputs import CODECS, Input
from conformance.runner.delivery import Courier
from conformance.runner.judging import Judgement, judge
from conformance.runner.shrinking import smallest
from conformance.suite.engine import vectors
from conformance.suite.engine.case import Group
from conformance.suite.engine.family import touches_disk
from conformance.targets.client import Client
from reference.files import write_folder
from reference.limits import OverLimit
from reference.requirement import Rejected

_TRIES = 300
# Each of these tries writes a dataset, or restarts the target.
_COSTLY_TRIES = 25


@dataclass(frozen=True)
class Fault:
    entry: str
    group: Group
    """Of one case."""
    judgement: Judgement

    @property
    def signature(self) -> tuple[object, ...]:
        """Equal for faults that differ only in their values."""
        severity, miss, how = self.judgement
        message = "" if how == "incident" else re.sub(r"""'.*'|".*"|-?[0-9][0-9a-fx.,]*""", "", miss.message)
        return self.entry, miss.requirement, severity, message

    @property
    def given(self) -> Input:
        return Input.of(self.group.operation, self.group.cases[0])


def minimised(fault: Fault, client: Client) -> Fault:
    """Cut pieces out. Checksums and counts resist that, so also keep any resealed change that is smaller."""
    operation, signature = fault.group.operation, fault.signature
    tries = _COSTLY_TRIES if touches_disk(operation) or fault.judgement.how == "incident" else _TRIES

    def adopt(candidate: Input) -> bool:
        nonlocal fault
        # An input that the reference itself fails on is no smaller example.
        with suppress(Exception):
            if not (group := group_of(candidate)):
                return False
            for answer in Courier(client).deliver(fault.entry, group, group.cases):
                judgement = judge(group, group.cases[0], answer)
                if judgement and (found := Fault(fault.entry, group, judgement)).signature == signature:
                    fault = found
                    return True
        return False

    if codec := CODECS.get(operation.name):
        whole, data = fault.given, fault.given.arguments["data"]

        def fails_with(items: Sequence[object]) -> bool:
            return adopt(replace(whole, arguments={"data": codec.holding(data, items)}))

        with suppress(Rejected, OverLimit):
            smallest(wire.list_of(wire.NOTHING), list(codec.items(data)), fails_with, tries)
    mutator, left = Mutator(0), tries
    for _ in range(10 * tries):
        given = fault.given
        if left and len((candidate := given.mutated(mutator)).pack()) < len(given.pack()):
            left -= 1
            adopt(candidate)
    if not touches_disk(operation):
        given, kind = fault.given, wire.record(**operation.parameters)
        smallest(kind, given.arguments, lambda arguments: adopt(replace(given, arguments=arguments)), tries)
    return fault


def named(fault: Fault) -> Fault:
    """Name the case and its datasets after their content."""
    given = fault.given
    name = hashlib.sha256(given.pack()).hexdigest()[:12]
    datasets = {
        key: replace(each, name=f"{name}/{key}{Path(each.name).suffix}")
        for key, each in fault.group.cases[0].datasets.items()
    }
    (case,) = fault.group.cases
    case = replace(case, input={**case.input, **{k: v.key for k, v in datasets.items()}}, datasets=datasets)
    return replace(fault, group=replace(fault.group, name=f"fuzzed.{name}", cases=[case]))


def save(faults: Iterable[Fault], parent: Path) -> Path:
    """Write vectors that `conformance run --vectors` replays, and return their folder."""
    groups = {fault.group.id: fault.group for fault in faults}
    folder = parent / hashlib.sha256(" ".join(sorted(groups)).encode()).hexdigest()[:12]
    files: dict[str, bytes] = {}
    for operation in {group.operation for group in groups.values()}:
        files |= vectors.render(operation, [each for each in groups.values() if each.operation is operation])
    if not folder.exists():
        write_folder(folder, files)
    return folder
