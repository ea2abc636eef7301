"""Which cases are beyond a target's limits, and how much longer a large one may take."""

from collections.abc import Mapping
from pathlib import Path

from conformance.suite import demands
from conformance.suite.engine import profiles
from conformance.suite.engine.case import Case, Dataset
from conformance.suite.engine.operation import Operation
from reference.limits import MIB

_ITEMS_PER_TIMEOUT = 25_000
_BYTES_PER_TIMEOUT = 512 * MIB
# Section 11 names no figure. Up to these, a cap would refuse one page of the default size, or fewer entries
# in default pages than the million that section 12 takes for granted.
_BELOW_ANY_CAP = {demands.ENTRIES: 4096, demands.PAGES: 256}


def beyond(limits: Mapping[str, int], operation: Operation, case: Case) -> str | None:
    """Why the case is not for a target that declares these limits, if it is not."""
    needed = demands.demands(operation, case, frozenset(limits)) if limits else {}
    for name, excess in demands.LIMITS.items():
        if name in needed and needed[name] > limits[name]:
            return f"Cases with {excess} than the target's declared limit, {name} = {limits[name]}"
    return None


def lawful_cap(operation: Operation, case: Case) -> str | None:
    """The limit that would excuse refusing this valid case, where STT section 11 lets a reader have a cap."""
    reads = operation.profile in (profiles.STT_READER, profiles.STT_HTTP) or "_decode_" in operation.name
    needed = demands.demands(operation, case, frozenset(_BELOW_ANY_CAP)) if reads else {}
    return next((name for name, least in _BELOW_ANY_CAP.items() if needed.get(name, 0) > least), None)


def stretch(case: Case) -> float:
    """How many time-outs the case may take."""
    if not case.size:
        return 1
    stored = sum(map(bytes_in, case.datasets.values()))
    return 1 + case.size / _ITEMS_PER_TIMEOUT + stored / _BYTES_PER_TIMEOUT


def bytes_in(dataset: Dataset) -> int:
    content = dataset.content
    if isinstance(content, Path):
        return sum(path.stat().st_size for path in (content, *content.rglob("*")) if path.is_file())
    return sum(map(len, content.values())) if isinstance(content, Mapping) else len(content)
