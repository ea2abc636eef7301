"""The size of a cell (§3): its operation and its cases."""

from collections.abc import Iterator

from conformance import wire
from conformance.suite.engine.family import Draft, accepts, family
from conformance.suite.engine.operation import Miss, Operation, Trial
from conformance.suite.engine.profiles import WORDS
from conformance.suite.mortie.words import draws
from reference.mortie.exact.resolution import cell_scale_km
from reference.mortie.layout import MAX_ORDER
from reference.mortie.requirements import resolution

TOLERANCE = 1e-12
"""Relative. It admits any binary64 evaluation of the formula, and no other radius."""


def _judge(trial: Trial) -> Miss | None:
    error = abs(trial.actual / trial.permitted[0] - 1)
    return None if error <= TOLERANCE else Miss(f"The scale is off by {error:.2g} of its value.")


CELL_SCALE = Operation(
    "cell_scale",
    "Return the square root of a cell's area at this order, in km.",
    profile=WORDS,
    requirement=resolution.CELL_SCALE,
    parameters={"order": wire.INT},
    result=wire.F64,
    oracle=cell_scale_km,
    judge=_judge,
    comparison=f"The result must lie within {TOLERANCE:g} of the expected value, relative to that value.",
    generate=lambda rng: {"order": draws.any_order(rng)},
)


@family(resolution.CELL_SCALE, CELL_SCALE, hunts="Another Earth radius, or 4^order overflowing.")
def every_order() -> Iterator[Draft]:
    return (accepts(f"order{order}", order=order) for order in range(MAX_ORDER + 1))
