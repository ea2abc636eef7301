"""All that the commands need to know of a kind of data."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cache

from conformance import validate
from conformance.errors import CannotRun
from conformance.validate.engine.place import Place
from conformance.validate.engine.plan import Job
from reference.address import Access
from reference.storage import Store


@dataclass(frozen=True)
class Dataset:
    kind: "Kind"
    store: Store
    entry: str
    """The key of its manifest, or of its only file."""


def _no_retention(dataset: Dataset, previous: str, access: Access) -> Callable[[Job], None]:
    raise CannotRun(f"--previous is for a deployed STT dataset, not for this {dataset.kind.name}.")


@dataclass(frozen=True, eq=False)
class Kind:
    """Declared once, in the `__init__.py` of a package in `conformance.validate`.

    Every declaration is loaded for any data, so its functions import their libraries when called.
    """

    name: str
    _: KW_ONLY
    spec: str
    """The first part of its requirements' ids."""
    validate: Callable[[Job, str], None]
    """Takes `Dataset.entry`."""
    suffixes: tuple[str, ...]
    """How its files' names end. At a URL, nothing else tells a file from a folder."""
    rules: str = ""
    """The module that `validate` imports, which is loaded early if the data seems to be of this kind."""
    marker: str = ""
    """The manifest that marks its folder. A kind without one is a single file."""
    parts: tuple[str, ...] = ()
    """If other things have a manifest of that name too: all that the data may have beside it."""
    has_products: bool = False
    """Whether a folder of several counts as one."""
    is_entry: Callable[[Store, str], bool] = lambda folder, name: False
    """Whether this file is the data, or its manifest under another name."""
    is_unmarked: Callable[[Place, str], bool] = lambda place, shown: False
    """Whether this folder is the data, though it has no marker. For a mere part, it raises `CannotRun`."""
    retention: Callable[[Dataset, str, Access], Callable[[Job], None]] = _no_retention
    """Reads the manifest that `--previous` names, and returns the check to run after `validate`."""
    check_serving: Callable[[Job, Dataset], None] = lambda job, dataset: None
    """Checks the server, if the data is at a URL."""


@cache
def kinds() -> list[Kind]:
    """In order of name."""
    names = (each.name for each in pkgutil.iter_modules(validate.__path__, f"{validate.__name__}."))
    declared = (value for name in names for value in vars(importlib.import_module(name)).values())
    return sorted((each for each in declared if isinstance(each, Kind)), key=lambda kind: kind.name)
