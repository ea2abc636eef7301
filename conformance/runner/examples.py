"""The example that a report gives of a failure, and the flags that repeat it."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from conformance.report.findings import Severity
from conformance.runner.claims import Claims
from conformance.runner.delivery import Courier
from conformance.runner.generated import RANDOM, flags_to_repeat
from conformance.runner.judging import Judgement
from conformance.runner.shrinking import shrink
from conformance.runner.shrinking_datasets import shrink_and_save
from conformance.suite.engine.case import Case, Group
from conformance.suite.engine.operation import Miss
from conformance.targets.client import Client


class Example(NamedTuple):
    case: Case
    miss: Miss
    flags: list[str]
    shrunk: bool = False


class Examples:
    def __init__(self, client: Client) -> None:
        self.folder: Path | None = None
        """Where shrunk datasets are saved. Without it they are not shrunk."""
        self._client = client
        self._shrunk: set[object] = set()
        self._shown: set[object] = set()

    def of(self, entry: str, group: Group, case: Case, judgement: Judgement) -> Example:
        """Shrink the first generated case of each fault. One small example is enough."""
        severity, miss, _ = judgement
        kind = (entry, miss.requirement, severity)
        if not case.drawn_from and not group.large:
            self._shown.add((entry, severity))
        # The datasets that every run generates are worth the time only if no stored case has shown a fault.
        wanted = group.name.startswith(RANDOM) or (case.drawn_from and (entry, severity) not in self._shown)
        if wanted and severity is not Severity.NOTE and kind not in self._shrunk:
            self._shrunk.add(kind)
            if not case.drawn_from:
                courier, capabilities = Courier(self._client), Claims.of(self._client.hello).capabilities
                case, (_, miss, _) = shrink(courier, entry, group, case, judgement, capabilities)
                return Example(case, miss, flags_to_repeat(group, case), shrunk=True)
            if self.folder:
                # A folder that cannot be written must not cost the verdict. The seed repeats the case too.
                with suppress(OSError):
                    small = shrink_and_save(self._client, entry, group, case, judgement, self.folder)
                    return Example(small.case, small.judgement.miss, ["--vectors", str(small.folder)], True)
        return Example(case, miss, flags_to_repeat(group, case))
