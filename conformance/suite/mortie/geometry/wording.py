"""How a miss is put into words."""

from reference.mortie.layout import EARTH_RADIUS_KM

_UNITS = (("km", 1e3), ("m", 1.0), ("mm", 1e-3), ("micrometres", 1e-6))


def angle(radians: float) -> str:
    """Such as `5.31e-11 rad (0.339 mm)`, with the distance on the ground."""
    metres = radians * float(EARTH_RADIUS_KM) * 1000
    name, unit = next((each for each in _UNITS if metres >= each[1] / 10), _UNITS[-1])
    return f"{radians:.3g} rad ({float(f'{metres / unit:.3g}'):g} {name})"
