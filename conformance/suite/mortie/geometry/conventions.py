"""The two latitude conventions as capabilities, and the ways in which programs confuse them."""

from collections.abc import Callable, Iterator
from random import Random

from conformance import wire
from conformance.suite.engine.operation import Arguments, Capability
from reference.mortie.ellipsoid import AUTHALIC, CONVENTIONS, SPHERICAL
from reference.mortie.exact.geometry import Position
from reference.mortie.requirements.geometry import DEFAULT_CONVENTION, SPHERICAL_ESCAPE
from reference.requirement import Requirement

HAS_AUTHALIC = Capability(AUTHALIC, "Converts WGS84 latitudes to authalic ones for the HEALPix kernel.")
HAS_SPHERICAL = Capability(SPHERICAL, "Can feed latitudes to the HEALPix kernel as they are.")

CONVENTION = wire.optional(wire.TEXT)
CONVENTION_SUMMARY = (
    f'`convention` is "{AUTHALIC}" or "{SPHERICAL}"; for null, name none and let the default apply.'
)

SHORT = {AUTHALIC: "authalic", SPHERICAL: "spherical"}
"""Each convention, with its name in the ids of cases."""

GROSS = 1e-6
"""In radians. No loss of digits explains a miss this large: losing half of them costs 1e-8."""
WIDEST_SLIP = 0.005
"""In radians. No misplaced conversion explains a miss this large."""


def in_force(convention: str | None) -> str:
    return AUTHALIC if convention is None else convention


def capabilities_for(arguments: Arguments) -> list[Capability]:
    """An unknown name is sent only to a target that has both conventions, and so a way to name them."""
    both = [HAS_AUTHALIC, HAS_SPHERICAL]
    return [each for each in both if each.name == in_force(arguments["convention"])] or both


def any_convention(rng: Random) -> str:
    return rng.choice(CONVENTIONS)


def slips(
    start: Position,
    convention: str | None,
    rule: Requirement,
    convert: Callable[[float], float],
    convert_back: Callable[[float], float],
) -> Iterator[tuple[Requirement, str, Position]]:
    """Yield what each familiar mistake makes of a position that `rule` says to `convert`."""
    lat, lon = start
    if convention == SPHERICAL:
        yield SPHERICAL_ESCAPE, "the latitude was converted", Position(convert(lat), lon)
        return
    yield DEFAULT_CONVENTION if convention is None else rule, "the latitude was not converted", start
    yield rule, "the latitude was converted twice", Position(convert(convert(lat)), lon)
    yield rule, "the latitude was converted the wrong way", Position(convert_back(lat), lon)
    yield rule, "the longitude was converted too", Position(convert(lat), convert(lon))


UNDER_EACH: list[tuple[Requirement | None, str | None, str, str]] = [
    (DEFAULT_CONVENTION, None, "unnamed", "The older default, which took latitudes as they are."),
    (SPHERICAL_ESCAPE, SPHERICAL, "spherical", "An escape that is accepted and then ignored."),
    (None, AUTHALIC, "authalic", "A conversion that is missing, doubled or reversed."),
]
"""The requirement (None for the operation's direction), argument, name and quarry of three families."""

MISSPELT = ("authalic-wgs84", "Authalic", "spherical")
