"""What a target's handshake claims, in the suite's terms."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from conformance.suite.demands import LIMITS
from conformance.suite.engine.case import Group
from conformance.suite.engine.index import Heading, capabilities, signatures
from conformance.targets.messages import Hello
from conformance.text import suggestion


@dataclass(frozen=True)
class Claims:
    entries: dict[str, list[str]]
    """The entry points of each claimed operation."""
    capabilities: frozenset[str]
    limits: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, hello: Hello) -> "Claims":
        entries: dict[str, list[str]] = {}
        for entry in hello.operations:
            if (name := entry.split("__")[0]) in signatures():
                entries.setdefault(name, []).append(entry)
        assumed = frozenset(name for name, each in capabilities().items() if not each.optional)
        return cls(entries, assumed if hello.capabilities is None else hello.capabilities, limits_of(hello))

    def concern(self, group: Group) -> bool:
        return self._concern(group.operation.name, group.unless)

    def size_of(self, heading: Heading) -> int:
        """How many cases of the group apply, counted once for each entry point."""
        if not self._concern(heading.operation, heading.unless):
            return 0
        cases = sum(count for needs, count in heading.counts.items() if needs <= self.capabilities)
        return cases * len(self.entries[heading.operation])

    def _concern(self, operation: str, unless: frozenset[str]) -> bool:
        return operation in self.entries and not (unless and unless <= self.capabilities)


def limits_of(hello: Hello) -> dict[str, int]:
    declared = hello.limits.items()
    return {name: most for name, most in declared if name in LIMITS and type(most) is int and most >= 0}


def misspellings(hello: Hello) -> Iterator[str]:
    """Say which declared names the suite does not know, lest a slip pass for a partial implementation."""
    for entry in hello.operations:
        if entry.split("__")[0] not in signatures():
            yield f"The suite has no operation {entry}.{suggestion(entry, signatures())}"
    for name in hello.ignored:
        if not name.startswith("_") and (
            hint := suggestion(name, signatures().keys() - set(hello.operations))
        ):
            yield f"The function {name} is named after no operation.{hint}"
    for name in sorted((hello.capabilities or frozenset()) - capabilities().keys()):
        yield f"The suite has no capability {name}.{suggestion(name, capabilities())}"
    for name in sorted(hello.limits.keys() - limits_of(hello).keys()):
        if name in LIMITS:
            yield f"The limit {name} is ignored, since it is not a whole number from 0 up."
        else:
            yield f"The suite has no limit {name}.{suggestion(name, LIMITS)}"
