"""Records the commit in a wheel or a source distribution, for the workflow that `conformance init` writes."""

import runpy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RecordCommit(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        module = runpy.run_path(str(Path(self.root, "conformance/commit.py")))
        record, commit = module["RECORD"], module["source_commit"]()
        # An editable install follows its checkout, and a source distribution has the record already.
        if commit and version != "editable" and not record.exists():
            self.folder = TemporaryDirectory()
            written = Path(self.folder.name, record.name)
            written.write_text(commit, encoding="ascii")
            build_data["force_include"][str(written)] = record.relative_to(self.root).as_posix()
