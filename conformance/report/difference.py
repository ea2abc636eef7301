"""What broke and what was fixed between two results."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from conformance.errors import CannotRun
from conformance.report.document import Report
from conformance.report.failures import Failures, changes, failing_severities, failures_in
from conformance.report.grid import cells

_OF_TARGETS = ("run", "interop")
_LABELS = {"new": "broke", "changed": "changed", "fixed": "fixed"}


class Difference(NamedTuple):
    label: str
    subject: str
    message: str
    regression: bool


def differences(old: Report, new: Report, strict: bool) -> Iterator[Difference]:
    if old["kind"] != new["kind"]:
        raise CannotRun(
            f"One report is from `{old['kind']}` and one from `{new['kind']}`. Give two of a kind."
        )
    for name, report in (("old", old), ("new", new)):
        if not report["complete"]:
            raise CannotRun(f"The {name} report is incomplete, so it shows no change. Run that job again.")
    before, after = failures_in(old), failures_in(new)
    # A dataset may shrink, but a target that is given fewer cases has dropped something.
    least = {each["id"]: each["checked"] for each in old["requirements"] if old["kind"] in _OF_TARGETS}
    checked = {each["id"] for each in new["requirements"] if each["checked"] >= (least.get(each["id"]) or 1)}
    errors = [each for key, each in after.items() if key[1] == "error" and new["kind"] in _OF_TARGETS]
    failing = {place for each in errors for place in each.cases}
    for key in sorted(before.keys() | after.keys()):
        name, severity = key
        if severity == "note":
            continue
        subject = name if severity == "error" else f"{name} ({severity})"
        was, now = before.get(key, Failures()), after.get(key, Failures())
        # A case that now fails under another requirement is listed there, and is not fixed.
        moved = (failing - now.cases.keys()) & was.cases.keys()
        was = replace(was, cases={place: how for place, how in was.cases.items() if place not in moved})
        for kind, message in changes(was, now):
            if kind != "fixed":
                yield Difference(_LABELS[kind], subject, message, severity in failing_severities(strict))
            elif name in checked and not new["partial"]:
                yield Difference(_LABELS[kind], subject, message, False)
            else:
                yield Difference(
                    "unknown", subject, "it failed before, and was not checked in full now", False
                )
    yield from _claims(old, new)
    tried = {cell.title for cell in cells(new)}
    for cell in (cell for cell in cells(old) if cell.title not in tried and not new["partial"]):
        yield Difference("dropped", cell.title, "this pair is no longer tried", True)


def _claims(old: Report, new: Report) -> Iterator[Difference]:
    """Giving up an operation hides its failures, so it counts as a regression."""
    earlier = {profile["name"]: profile for profile in old["profiles"]}
    for profile in new["profiles"]:
        was = earlier.get(profile["name"], profile)
        lost = [name for name in profile["missing"] if name not in was["missing"]]
        if lost and was["verdict"] != "not claimed":
            yield Difference("dropped", profile["name"], f"the target now lacks {', '.join(lost)}", True)
        if gained := [name for name in was["missing"] if name not in profile["missing"]]:
            yield Difference("added", profile["name"], f"the target now has {', '.join(gained)}", False)
