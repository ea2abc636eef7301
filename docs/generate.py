"""Writes requirements.md from the catalogue and the suite. A test fails if the page is out of date."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from conformance.catalogue import clause, requirements
from conformance.explanation import BASES, LEVELS, signature, stored_operations
from conformance.suite.engine.registry import capabilities, profiles
from reference.files import write_file

PAGE = Path(__file__).with_name("requirements.md")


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


def render() -> str:
    return "\n".join(_lines()) + "\n"


if __name__ == "__main__":
    write_file(PAGE, render().encode())
