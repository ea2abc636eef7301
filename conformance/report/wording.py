"""What went wrong in a finding, how widely, and what to do. Reports of the first release lack these keys."""

from collections.abc import Iterable, Mapping
from typing import Any

from conformance.catalogue import requirements
from conformance.report.findings import Severity
from conformance.text import counted

Finding = Mapping[str, Any]

_THE_TARGET = "The target "
_HEADLINE_CHARS = 160
# By how a sample's actual value starts. A target that gave no result may have the rule itself right.
_FIRST_STEPS = {
    "no answer": "Find out why the target crashes or hangs on this input, with the repeat command.",
    "error": "Handle the error shown, and answer with a result or, for invalid input, a refusal.",
    "rejected": "Do not refuse this input: find the check that gives the message shown, and narrow it.",
    "unsupported": "Support this input, or stop declaring the operation or capability that it needs.",
}


def headline(finding: Finding) -> str:
    """What went wrong in the worst sample, on one line. A run's names the operation."""
    if "headline" in finding:
        return str(finding["headline"])
    samples, text = finding["samples"], str(finding["message"]).partition("\n")[0].removesuffix(".")
    operation = samples[0]["input"].partition(" ")[0] if samples else ""
    if not operation:
        text = text[:1].upper() + text[1:] if text.startswith(("the ", "a ", "an ", "no ")) else text
    elif text.startswith(_THE_TARGET):
        text = f"{operation} {text.removeprefix(_THE_TARGET)}"
    else:
        text = f"{operation}: {text}"
    return text if len(text) <= _HEADLINE_CHARS else text[: _HEADLINE_CHARS - 3] + "..."


def is_abridged(finding: Finding) -> bool:
    """Whether the worst sample's message says more than the headline."""
    return "\n" in finding["message"] or headline(finding).endswith("...")


def remedy(finding: Finding, kind: str) -> str:
    """What to do about a finding in a report of this `kind`. Empty if this release knows nothing of it."""
    if "remedy" in finding:
        return str(finding["remedy"])
    if not (requirement := requirements().get(finding["requirement"])):
        return ""
    if kind == "validate":
        return requirement.fix_data
    samples = finding.get("samples") if finding["severity"] != Severity.NOTE else None
    first = _FIRST_STEPS.get(samples[0]["actual"].partition(": ")[0]) if samples else None
    return f"{first} For the rule itself: {requirement.fix_code}" if first else requirement.fix_code


def extent(finding: Finding) -> str:
    """How much is wrong, as a person counts: `256 cases, 1,006 errors` or `21,504 tiles, 16 errors`."""
    breaches = counted(finding["count"], finding["severity"])
    things = [counted(finding[f"{noun}s"], noun) for noun in ("case", "tile") if finding.get(f"{noun}s")]
    return ", ".join([*things, breaches])


def weight(finding: Finding) -> int:
    """Of two findings of one severity, the one with more is the worse."""
    return int(finding.get("tiles") or finding.get("cases") or finding["count"])


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    """What a baseline knows, or the user ignores, comes after all that counts."""
    return sorted(
        findings,
        key=lambda each: (
            "known" in each or "ignored" in each,
            list(Severity).index(each["severity"]),
            -weight(each),
        ),
    )


def values(sample: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The expected and the actual value, each with its label and unit."""
    labels = sample.get("labels", ("expected", "actual"))
    texts = sample.get("with_units", (sample["expected"], sample["actual"]))
    return [(label, text) for label, text in zip(labels, texts, strict=True) if text]
