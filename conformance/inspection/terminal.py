"""Plain text for `inspect` and `repair`."""

from collections.abc import Iterator
from pathlib import Path

from rich.cells import cell_len

from conformance.inspection.layout import Table, fault_lines, sections, table
from conformance.inspection.model import Findings, Inspection, Repair
from conformance.text import counted, printable

_ROWS = 16
_FAULTS = 5


def inspection_lines(found: Inspection, verbose: bool = False) -> Iterator[str]:
    yield printable(f"{found.kind}  {found.location}")
    for section in sections(found.facts, None if verbose else _ROWS):
        if section.title:
            yield from ("", section.title)
        yield from _aligned(section.lines, "  ")
        for each in section.tables:
            yield from _table(each)
    yield from _findings(found, verbose)


def repair_lines(made: Repair, out: Path, verbose: bool = False) -> Iterator[str]:
    for key, changes in made.changes.items():
        yield printable(f"{'changed' if changes else 'unchanged'}  {out / key}")
        yield from (f"  {printable(change)}" for change in changes)
    if made.unreferenced:
        title = "nothing refers to these; they were not deleted"
        yield from _table(table(title, made.unreferenced, None if verbose else _ROWS))
    yield from _findings(made, verbose)
    if made.dropped:
        yield from _table(table("dropped shards", made.dropped, None))
        count = counted(sum(each["count"] for each in made.dropped), "shard")
        yield ""
        yield f"DROPPED {count}, which may be lost data. Look for the leaves before you copy anything over."
    elif any(made.changes.values()):
        yield from ("", printable(f"To apply this, copy the contents of {out} over the dataset."))


def _findings(found: Findings, verbose: bool) -> Iterator[str]:
    shown = found.faults[: None if verbose else _FAULTS]
    for fault in shown:
        yield from ("", f"error  {fault['requirement']}", f"  {printable(fault['message'])}")
        yield from _aligned(fault_lines(fault), "    ")
    if left_out := len(found.faults) - len(shown):
        yield f"... and {left_out:,} more (-v shows all)"
    if found.notes:
        yield ""
        yield from (f"note  {printable(note)}" for note in found.notes)


def _aligned(lines: list[tuple[str, str]], indent: str) -> Iterator[str]:
    width = max((len(label) for label, _ in lines), default=0)
    return (f"{indent}{label:{width}}  {text}" for label, text in lines)


def _table(shown: Table) -> Iterator[str]:
    yield from ("", f"  {shown.title}")
    rows = [[name for name, _ in shown.columns], *shown.rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = []
        for text, width, (_, is_number) in zip(row, widths, shown.columns, strict=True):
            pad = " " * (width - cell_len(text))
            cells.append(pad + text if is_number else text + pad)
        yield f"    {'  '.join(cells)}".rstrip()
    if shown.left_out:
        yield f"    ... and {shown.left_out:,} more (-v shows all)"
