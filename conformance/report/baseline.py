"""Known failures. They can turn the exit status green, and never change a verdict."""

import tomllib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conformance.catalogue import requirements
from conformance.errors import CannotRun
from conformance.report.document import Report
from conformance.report.failures import Change, Failures, Key, changes, failing_severities, failures_in
from conformance.report.findings import shown
from conformance.schemas import require_valid, require_version
from conformance.text import suggestion

BASELINE_VERSION = 1
SCHEMA = Path(__file__).with_name("baseline.schema.json")


def key_of(entry: Mapping[str, Any]) -> Key:
    return str(entry["requirement"]), str(entry.get("severity", "error"))


@dataclass(frozen=True)
class Baseline:
    path: Path
    text: str
    entries: Mapping[Key, Mapping[str, Any]]

    @classmethod
    def read(cls, path: Path) -> "Baseline":
        try:
            return cls.parse(path, path.read_text(encoding="utf-8-sig"))
        except FileNotFoundError:
            raise CannotRun(f"The baseline {path} does not exist. --update-baseline makes it.") from None
        except UnicodeDecodeError:
            raise CannotRun(f"The baseline {path} is not UTF-8. Save it as UTF-8.") from None
        except (OSError, ValueError, RecursionError) as error:
            raise CannotRun(f"Cannot use the baseline {path}: {error}. docs/ci.md shows its form.") from None

    @classmethod
    def parse(cls, path: Path, text: str) -> "Baseline":
        # An empty file is where some people start.
        document = tomllib.loads(text) or {"version": BASELINE_VERSION}
        require_version(document, "version", BASELINE_VERSION)
        require_valid(document, SCHEMA)
        entries: dict[Key, Mapping[str, Any]] = {}
        for entry in document.get("known", ()):
            if entries.setdefault(key_of(entry), entry) is not entry:
                raise ValueError(f"it lists {entry['requirement']} twice; join the two entries")
        return cls(path, text, entries)

    def apply(self, report: Report, checked: Callable[[str], bool]) -> None:
        """Mark the known findings in a complete report, and add its `baseline` section.

        `checked` tells which places a partial run visited.
        """
        found = list(self._changes(report, checked if report["partial"] else None))
        worse = {key for key, change in found if change.kind in ("new", "changed")}
        for finding in report["findings"]:
            if (key := key_of(finding)) in self.entries and key not in worse:
                finding["known"] = shown(self.entries[key]["reason"])
        problems = [
            {"kind": change.kind, "requirement": shown(name), "message": shown(change.message)}
            for (name, _), change in found
        ]
        report["baseline"] = {"file": shown(str(self.path)), "passed": not problems, "problems": problems}

    def _changes(self, report: Report, checked: Callable[[str], bool] | None) -> Iterator[tuple[Key, Change]]:
        now = failures_in(report)
        ran = {each["id"] for each in report["requirements"] if each["checked"]}
        ignored = {key_of(each) for each in report["findings"] if "ignored" in each}
        for key in (key for key in {**now, **self.entries} if key not in ignored):
            (name, severity), entry = key, self.entries.get(key, {})
            known = Failures(entry.get("cases", {}), entry.get("count", 0), entry.get("digest"))
            if name not in requirements():
                yield (
                    key,
                    Change("unmatched", f"there is no such requirement.{suggestion(name, requirements())}"),
                )
            elif key not in now and not (known.cases and (checked or name in ran)):
                yield key, Change("unmatched", "the entry matches nothing that was checked")
            else:
                gates = severity in failing_severities(report["settings"]["strict"])
                found = changes(known, now.get(key, Failures()), checked)
                yield from ((key, change) for change in found if gates or change.kind == "fixed")
