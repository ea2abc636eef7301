"""The commit that this copy of the kit came from. The build runs this file, so it imports none of ours."""

import subprocess
from pathlib import Path

RECORD = Path(__file__).with_name("commit.txt")
"""Only in a wheel or a source distribution, where tools/build_hook.py puts it."""


def source_commit() -> str | None:
    root = RECORD.parents[1]
    if RECORD.exists():
        return RECORD.read_text(encoding="ascii")
    # git would go on upwards, and find the repository of a project that holds the kit.
    if not (root / ".git").exists():
        return None
    try:
        command = ["git", "--git-dir", str(root / ".git"), "rev-parse", "--verify", "--quiet", "HEAD"]
        return subprocess.check_output(command, text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return None
