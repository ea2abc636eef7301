"""Ranks within a subtree, and their (x, y) (§8)."""

from reference.requirement import Basis, Level, Requirement

BIT_PARITY = Requirement(
    "mortie/8/bit-parity",
    "x is made of the rank's even bits and y of its odd bits, so rank 0 is the south corner "
    "and rank 1 lies to its north-east.",
    why="With the bits swapped, every block of data is drawn mirrored.",
)
FULL_DEPTH = Requirement(
    "mortie/8/every-depth",
    "At every depth the mapping is that of HEALPix's pix2xyf and xyf2pix on one face.",
    why="Ranks pass 32 bits at depth 17 and 53 bits at depth 27, where narrow arithmetic loses cells.",
)
RANK_ORDER = Requirement(
    "mortie/8/rank-order",
    "The cells of one order within a subtree ascend by word as they do by the base-4 value of their digits.",
    why="Bitmaps and dense arrays are indexed by this rank.",
)
RANK_RANGE = Requirement(
    "mortie/8/rank-range",
    "At a depth d from 0 to 29, ranks lie below 4^d and coordinates below 2^d. "
    "The text does not say what happens to other input, such as a whole word.",
    why="An implementation that masks such input returns a plausible but meaningless place.",
    level=Level.MAY,
    basis=Basis.READING,
)
