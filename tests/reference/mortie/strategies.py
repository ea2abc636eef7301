"""Hypothesis strategies that drive the suite's own generators, which aim at edges, seams and poles."""

from hypothesis import strategies as st

from conformance.suite.mortie.geometry import positions
from reference.mortie.ellipsoid import CONVENTIONS

randoms = st.randoms(use_true_random=False)
conventions = st.sampled_from(CONVENTIONS)
orders = st.just(29) | st.integers(0, 29)
cells = randoms.map(positions.awkward_cell)


@st.composite
def placed(draw):
    """A latitude, a longitude and a convention."""
    convention = draw(conventions)
    plain = st.tuples(st.floats(-90, 90), st.floats(allow_nan=False, allow_infinity=False))
    awkward = randoms.map(lambda rng: positions.awkward_position(rng, convention))
    return (*draw(awkward | plain), convention)
