"""`--keep`: the files of failing cases, for a debugger."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path
from typing import Any

from conformance.errors import CannotRun
from conformance.report.findings import MAX_SAMPLES
from conformance.runner.delivery import Answer
from conformance.suite.engine.case import Case, Group
from conformance.suite.engine.expectation import to_json
from conformance.suite.engine.family import stage
from reference.files import write_file, write_folder

_CASE_FILE = "case.json"


class Keeper:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._kept: Counter[str] = Counter()

    def keep(self, entry: str, group: Group, case: Case, answer: Answer | None) -> str:
        """Return the case's folder, or nothing if its group has had its share."""
        self._kept[group.id] += 1
        if self._kept[group.id] > MAX_SAMPLES:
            return ""
        # The label of an entry point is the target's own text.
        name = re.sub(r"[^A-Za-z0-9._+-]", "_", f"{group.id_of(case)}{entry[len(group.operation.name) :]}")
        folder = self._folder / name[:240]
        try:
            if (folder / _CASE_FILE).is_file():
                shutil.rmtree(folder)
            folder.mkdir(parents=True)
            # Written afresh, since the target was free to damage its copy.
            paths = stage(group.operation, case.datasets, folder.absolute())
            item = {**case.input, **paths}
            _write(folder / _CASE_FILE, {"operation": entry, "input": item, "expect": to_json(case.expect)})
            if answer:
                _write(folder / "reply.json", {answer.reply.status: answer.reply.value})
                if answer.output:
                    write_folder(folder / "written", answer.output)
                if answer.log:
                    write_file(folder / "stderr.txt", f"{answer.log}\n".encode())
        except OSError as error:
            raise CannotRun(f"Cannot write --keep {folder}: {error}. Choose another place.") from None
        return str(folder)


def _write(path: Path, value: Any) -> None:
    write_file(path, json.dumps(value).encode() + b"\n")
