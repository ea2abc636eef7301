"""The keys of a dggs block that the specification leaves to the zarr dggs convention."""

import re
from dataclasses import dataclass

from conformance.validate.engine.rules import Check, Verdicts, rule
from conformance.validate.hive.site import Part
from reference.mortie.hive.dggs import AUTHALIC
from reference.mortie.hive.documents import Document, object_at
from reference.mortie.requirements import dggs as rules

_WGS84 = {
    "semi_major_axis": 6378137.0,
    "semi_minor_axis": 6356752.314245,
    "inverse_flattening": 298.257223563,
}
_KEYS = ("refinement_level", "spatial_dimension", "compression", "ellipsoid", "radius", *_WGS84)
_BY_LETTERS = {key.replace("_", ""): key for key in _KEYS}
_SHARE = 1e-6


@dataclass
class DggsKeys(Part):
    block: Document

    @rule(rules.KEY_SPELLING)
    def are_spelled_as_in_the_convention(self) -> Verdicts:
        wrong = {
            key: proper
            for members in (self.block, object_at(self.block, "ellipsoid"))
            for key in members
            if (proper := _BY_LETTERS.get(re.sub("[-_ ]", "", key.lower()), key)) not in members
        }
        yield Check(wrong, "a key of the dggs block is misspelled", list(wrong.values()), list(wrong))

    @rule(rules.ELLIPSOID)
    def describe_wgs84(self) -> Verdicts:
        if self.block.get("latitude") == AUTHALIC:
            stated = object_at(self.block, "ellipsoid")
            wrong = {key: stated[key] for key in _WGS84 if key in stated and not _is_near(stated[key], key)}
            message = f"the latitude is {AUTHALIC}, but the ellipsoid is not WGS84"
            yield Check(wrong, message, {key: _WGS84[key] for key in wrong}, wrong)


def _is_near(value: object, key: str) -> bool:
    return isinstance(value, int | float) and _WGS84[key] * (1 - _SHARE) < value < _WGS84[key] * (1 + _SHARE)
