"""Checks a stored file of ours against its published JSON Schema."""

import json
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match


def require_valid(document: Any, schema: Path, definition: str | None = None) -> None:
    """Raise `ValueError` with the place and the cause of the most telling fault."""
    rules = json.loads(schema.read_bytes())
    if definition:
        rules = {"$defs": rules["$defs"], "$ref": f"#/$defs/{definition}"}
    fault = best_match(Draft202012Validator(rules).iter_errors(document))
    if fault is not None:
        place = fault.json_path.removeprefix("$").removeprefix(".") or "the top level"
        cause = fault.message if len(fault.message) < 200 else "..." + fault.message[-200:]
        raise ValueError(f"at {place}, {cause}")


def require_version(document: Any, key: str, latest: int) -> None:
    """Tell a file of a later release from a damaged one."""
    version = document.get(key) if isinstance(document, dict) else None
    if isinstance(version, int) and version > latest:
        raise ValueError(f"it has {key} {version}, which needs a later release of this tool")
