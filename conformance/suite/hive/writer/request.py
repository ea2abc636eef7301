"""What a writer is asked for, and the model of the store that must come of it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from conformance.forge.hive.model import Leaf, Product
from conformance.suite.engine.operation import Arguments, Capability
from conformance.suite.hive.capabilities import WRITES, WRITES_GROUPING, WRITES_SPHERICAL
from reference.mortie.hive.dggs import AUTHALIC
from reference.mortie.hive.ids import rank_in
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.runs import MS, Observation
from reference.mortie.hive.windows import EXPLICIT, Window, label_at

Place = tuple[str, str | None]
"""A leaf's shard and window."""
Run = Sequence[Observation]
Form = Mapping[str, Any]

_RUNS = ("observations", "later")


@dataclass(frozen=True)
class Request:
    manifest: Manifest
    runs: Sequence[Run]
    """One for `hive_write`, and two for `hive_write_twice`."""
    latitude: str = AUTHALIC

    @classmethod
    def of(cls, arguments: Arguments) -> Self:
        layout = arguments["layout"]
        windows = {each["label"]: Window(each["start"], each["end"]) for each in layout["windows"]}
        plain = {key: value for key, value in layout.items() if key not in ("windows", "latitude")}
        runs = [[Observation(**each) for each in arguments[name]] for name in _RUNS if name in arguments]
        return cls(Manifest(**plain, windows=windows), runs, layout["latitude"])

    @property
    def arguments(self) -> dict[str, Any]:
        runs = ([each._asdict() for each in run] for run in self.runs)
        layout = layout_form(self.manifest) | {"latitude": self.latitude}
        return {"layout": layout, **dict(zip(_RUNS, runs, strict=False))}

    @property
    def needs(self) -> list[Capability]:
        version = [need for number, need in WRITES.items() if number == self.manifest.version]
        grouped, spherical = self.manifest.grouping != 1, self.latitude != AUTHALIC
        return version + [WRITES_GROUPING] * grouped + [WRITES_SPHERICAL] * spherical

    @cached_property
    def by_run(self) -> list[dict[Place, list[Observation]]]:
        """The observations of each leaf that each run writes."""
        depth = self.manifest.cell_order - self.manifest.shard_order
        found = []
        for run in self.runs:
            leaves = defaultdict(list)
            for each in run:
                for window in self._windows_of(each):
                    leaves[each.cell[: len(each.cell) - depth], window].append(each)
            found.append(dict(leaves))
        return found

    def _windows_of(self, observation: Observation) -> Sequence[str | None]:
        manifest, time = self.manifest, observation.time_ms
        if manifest.schedule == EXPLICIT:
            return [
                label for label, span in manifest.windows.items() if span.start * MS <= time < span.end * MS
            ]
        return [label_at(manifest.schedule, time // MS) if manifest.windowed else None]

    @cached_property
    def leaves(self) -> dict[Place, list[Observation]]:
        """The observations of each leaf of the finished store."""
        return {place: members for run in self.by_run for place, members in run.items()}

    def counts(self, place: Place) -> Counter[str]:
        return Counter(each.cell for each in self.leaves.get(place, ()))

    @property
    def model(self) -> Product:
        """The finished store, which gives the answers that a reader owes."""
        leaves = [
            Leaf(shard, sorted(rank_in(shard, cell) for cell in self.counts((shard, window))), window)
            for shard, window in self.leaves
        ]
        return Product(self.manifest, leaves, self.latitude)


def layout_form(manifest: Manifest) -> dict[str, Any]:
    return {
        "version": manifest.version,
        "shard_order": manifest.shard_order,
        "cell_order": manifest.cell_order,
        "grouping": manifest.grouping,
        "schedule": manifest.schedule,
        "windows": [{"label": label, **span._asdict()} for label, span in manifest.windows.items()],
    }
