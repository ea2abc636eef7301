"""Writes requirements.md and quantities.md from the suite. A test fails if a page is out of date."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from conformance.catalogue import clause, requirements
from conformance.explanation import BASES, LEVELS, signature, stored_operations
from conformance.suite.engine.indexing import update_index
from conformance.suite.engine.quantities import BITS, Gap, Quantity
from conformance.suite.engine.registry import capabilities, large_groups, profiles, quantities
from reference.files import write_file

PAGE = Path(__file__).with_name("requirements.md")
QUANTITIES_PAGE = PAGE.with_name("quantities.md")


def _row(*cells: str) -> str:
    escaped = (cell.replace("|", "\\|").replace("<", "&lt;").replace("\n", " ") for cell in cells)
    return f"| {' | '.join(escaped)} |"


def _head(*titles: str) -> Iterator[str]:
    yield from ("", _row(*titles), _row(*("---" for _ in titles)))


def _lines() -> Iterator[str]:
    yield "# Requirements\n"
    yield "`python docs/generate.py` writes this page. `conformance explain ID` says why a rule matters"
    yield "and which bugs its cases look for. `conformance explain OPERATION` says what an operation must do."
    yield from _head("Level or basis", "Meaning")
    yield from (_row(name, meaning) for name, meaning in (*LEVELS.items(), *BASES.items()))
    yield "\nA requirement without cases of its own is checked by `conformance validate`, or along with"
    yield "another requirement's cases. One that cannot be checked says why."

    cases: Counter[str] = Counter()
    for group in (group for each in stored_operations().values() for group in each["groups"]):
        cases[group["requirement"]] += len(group["cases"])
    for large in large_groups():
        cases[large.requirement.id] += len(large.cases)
    for title, found in groupby(requirements().values(), clause):
        yield f"\n## {title.removeprefix('the ').replace('adapter', 'Adapter')}"
        yield from _head("Id", "Statement", "Level, basis", "Cases")
        for each in found:
            statement = each.statement + (f" *Not checked:* {each.unobservable}" if each.unobservable else "")
            yield _row(f"`{each.id}`", statement, f"{each.level}, {each.basis}", str(cases[each.id] or ""))

    yield "\n## Operations"
    for profile, operations in profiles().items():
        yield f"\n### {profile.name}\n\n{profile.summary}.\n\n```text"
        yield from (_brief(signature(stored_operations()[each.name])) for each in operations)
        yield "```"

    yield "\n## Capabilities\n"
    yield "A case that needs a capability goes only to a target that has it. A profile can pass without an"
    yield "optional one."
    yield from _head("Name", "Meaning", "Optional")
    for capability in capabilities().values():
        yield _row(f"`{capability.name}`", capability.summary, "yes" if capability.optional else "")


def _brief(text: str) -> str:
    return text if len(text) <= 116 else text[:113] + "..."


def _number(value: int) -> str:
    """Near a large power of two, say which."""
    size = abs(value)
    for bits in range(15, size.bit_length() + 1):
        if abs(rest := value - (2**bits if value > 0 else -(2**bits))) <= 1:
            return f"{'-' * (value < 0)}2^{bits}{f'{rest:+}' if rest else ''}"
    return str(value)


def _left_out(gap: Gap) -> str:
    bounds = {"above": gap.above, "below": gap.below}
    which = [f"{side} {_number(bound)}" for side, bound in bounds.items() if bound is not None]
    values = ", ".join(which + [_number(value) for value in gap.values]) or "all values"
    through = f" through {', '.join(f'`{each.name}`' for each in gap.operations)}" if gap.operations else ""
    return f"Not tried: {values}{through}. {gap.why}"


def _quantity_row(quantity: Quantity) -> str:
    tried = sorted({value for operation in quantity.operations for value in quantity.values(operation)})
    return _row(
        f"`{quantity.name}`: {quantity.summary}",
        f"{_number(quantity.least)} to {_number(quantity.most)}",
        ", ".join(f"`{operation.name}`" for operation in quantity.operations),
        ", ".join(map(_number, tried)),
        " ".join(map(_left_out, quantity.gaps)),
    )


def _quantity_lines() -> Iterator[str]:
    yield "# Quantities\n"
    yield "`python docs/generate.py` writes this page. It lists the counts, lengths, offsets, keys,"
    yield "coordinates and times of both formats. Within its range, each has a valid case at both ends, at"
    yield f"-1, 0 and 1, and on each side of {', '.join(map(str, BITS))} bits, where a type gives out."
    yield "Some have cases at round sizes too. A test fails if a value has neither a case through each"
    yield "operation nor a reason here."
    for title, found in groupby(quantities(), lambda quantity: quantity.name.partition("/")[0]):
        yield f"\n## {title}"
        yield from _head("Quantity", "Range", "Operations", "Values tried", "Exceptions")
        yield from map(_quantity_row, found)


def render_quantities() -> str:
    return "\n".join(_quantity_lines()) + "\n"


def render() -> str:
    return "\n".join(_lines()) + "\n"


if __name__ == "__main__":
    update_index()
    write_file(PAGE, render().encode())
    write_file(QUANTITIES_PAGE, render_quantities().encode())
