"""A dataset of the suite: a recipe, with its name in the vectors and the fault that it is meant to have."""

from dataclasses import dataclass
from typing import Any

from conformance.forge.stt.recipe import Recipe
from conformance.suite.engine.case import Dataset
from conformance.suite.engine.operation import Capability
from conformance.suite.stt import capabilities
from reference.requirement import Requirement
from reference.stt import constants
from reference.stt.exact.directory import Entry


@dataclass(frozen=True)
class _Named:
    """A base class, so that the name is the first argument."""

    name: str


@dataclass(frozen=True)
class Specimen(Recipe, _Named):
    breaks: Requirement | None = None
    """The one MUST that a validator has to find broken, or for which it has to decline to judge."""

    def but(self, name: str, breaks: Requirement | None = None, **changes: Any) -> "Specimen":
        return self.changed(name=name, breaks=breaks, **changes)

    @property
    def dataset(self) -> Dataset:
        return Dataset(f"stt/{self.name}", self.files)

    @property
    def entries(self) -> list[Entry]:
        """What its directory lists."""
        return self.laid.entries

    @property
    def needs(self) -> list[Capability]:
        """What a reader must have before anything else about this dataset can be asked of it."""
        manifest = self.contents.manifest
        needed = [each for each in capabilities.REGISTRY if each.name in manifest.get("capabilities", ())]
        legacy = manifest["formatVersion"] == constants.LEGACY_FORMAT_VERSION
        return [*needed, capabilities.FORMAT_2] if legacy else needed
