"""From the locations after `--dataset` to groups of cases."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from conformance.errors import CannotRun
from conformance.runner.claims import Claims
from conformance.runner.own_data import hive, stt
from conformance.runner.own_data.cases import Derived, Unusable
from conformance.suite.engine.case import Group
from conformance.validate.engine.detection import detect
from conformance.validate.hive import STORE
from conformance.validate.stt import BUNDLE, DATASET
from reference.address import Access, is_url, public
from reference.limits import OverLimit
from reference.requirement import Rejected, Unsupported
from reference.storage import Missing, Unreachable

_DERIVERS = {DATASET: stt.from_folder, BUNDLE: stt.from_bundle, STORE: hive.from_store}


@dataclass
class OwnData:
    groups: list[Group] = field(default_factory=list)
    """With only the cases that the target can take."""
    left_out: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    """Why, for each dataset that gave no case."""


def derive(locations: Sequence[str], claims: Claims) -> OwnData:
    own, names = OwnData(), set[str]()
    for location in dict.fromkeys(locations):
        shown, derived = public(location), Derived(_name_of(location, names), claims)
        names.add(derived.name)
        try:
            found = detect(location, Access())
            _DERIVERS[found.kind](found, derived)
            own.groups += derived.groups()
        except Unusable as error:
            own.unused.append(f"--dataset {shown} {error}.")
        except (CannotRun, Unreachable, Unsupported, OverLimit) as error:
            own.unused.append(f"Cannot use --dataset {shown}: {str(error).rstrip('.')}.")
        except (Rejected, Missing) as error:
            own.unused.append(
                f"--dataset {shown} is not valid, so the target was not tested on it: {error}. "
                "`conformance validate` says more."
            )
        else:
            own.left_out += [f"Of {shown}: {text}" for text in dict.fromkeys(derived.left_out)]
    return own


def _name_of(location: str, taken: set[str]) -> str:
    """Its part of a case id, which a baseline may pin: so not the whole path."""
    path = Path(public(location)) if is_url(location) else Path(location).resolve()
    last = path.parent.name if path.suffix == ".json" else path.name
    name = stem = re.sub(r"[^A-Za-z0-9._+-]", "_", last)[:60] or "data"
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    return name
