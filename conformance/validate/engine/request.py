"""What the command asks of the process that validates, and what comes back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from conformance.report.findings import Findings
from conformance.validate.engine.kind import Dataset
from conformance.validate.engine.plan import Job, Options
from reference.address import Access

INTERRUPTED = "Interrupted. The report is incomplete, and is no verdict."


@dataclass(frozen=True)
class Request:
    location: str
    options: Options = field(default_factory=Options)
    access: Access = field(default_factory=Access)
    previous: str | None = None
    jobs: int | None = None
    scheduler: str | None = None
    limits: Mapping[str, int] = field(default_factory=dict)
    isolated: bool = False
    """Run every unit in a worker, as an earlier attempt has died."""
    validator: Callable[[Job, Dataset], None] | None = None
    """A picklable function to call in place of the format's own."""
    ignore: tuple[str, ...] = ()
    cache: Path | None = None
    searches: bool = True
    """Whether the location may be a folder of datasets."""


class Member(NamedTuple):
    """A dataset in a folder of them."""

    key: str
    error: str | None = None
    """Why this folder, which may hold some, could not be searched."""


@dataclass
class Result:
    findings: Findings = field(default_factory=Findings)
    facts: dict[str, Any] = field(default_factory=dict)
    unjudged: list[str] = field(default_factory=list)
    error: str | None = None
    """Why the job was not finished."""
    members: list[Member] = field(default_factory=list)
    """If the location is a folder of datasets, none of which has been validated yet."""
