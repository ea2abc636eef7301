"""Whether a product's leaves come from one build: they have the same arrays, made by the same recipe."""

from dataclasses import dataclass, replace

from conformance.validate.engine.rules import Check, Verdicts, rule
from conformance.validate.hive.site import Part
from reference import units
from reference.mortie.requirements import hive as rules

ARRAYS, RECIPE = "arrays", "semantic_hash"


@dataclass
class Builds(Part):
    recipe: object
    """The manifest's semantic_hash."""

    @rule(rules.SAME_ARRAYS)
    def have_the_same_arrays(self) -> Verdicts:
        seen = self._by_frequency(ARRAYS)
        for arrays, count, place in seen:
            usual, most, example = seen[0]
            expected, actual = sorted({*usual} - {*arrays}), sorted({*arrays} - {*usual})
            message = f"leaves differ in their arrays: {count:,} like this, {most:,} like {example}"
            here = replace(self.site, folder=place)
            yield Check(arrays != usual, message, expected, actual, times=count, things=count, at=here)

    @rule(rules.SAME_RECIPE)
    def have_the_same_recipe(self) -> Verdicts:
        seen = self._by_frequency(RECIPE)
        for (recipe,), count, place in seen:
            (usual,), _, source = seen[0]
            if isinstance(self.recipe, str):
                usual, source = self.recipe, "the manifest"
            message = f"its {RECIPE} is not that of {source}, so the leaves are from different builds"
            here = replace(self.site, folder=place)
            yield Check(
                recipe != usual, message, usual, recipe, unit=units.RECIPE, times=count, things=count, at=here
            )

    def _by_frequency(self, kind: str) -> list[tuple[tuple[str, ...], int, str]]:
        traits = self.site.summary.traits
        seen = [(value, count, place) for (name, value), (count, place) in traits.items() if name == kind]
        return sorted(seen, key=lambda each: (-each[1], each[2]))
