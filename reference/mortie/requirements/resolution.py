"""The size of a cell (§3)."""

from reference.requirement import Requirement

CELL_SCALE = Requirement(
    "mortie/3/cell-scale",
    "A cell's area is 4*pi*R^2 / (12 * 4^order) with R = 6371.0088 km, and its scale is the square root.",
    why="Orders and buffers are chosen by this figure; the older flat constant is 0.2% too small.",
    fix_code="Use the radius 6371.0088 km, and compute 4^order in a type that holds it at order 29.",
)
