"""Ranks within a subtree, and their (x, y) (§8)."""

from reference.requirement import Basis, Level, Requirement

BIT_PARITY = Requirement(
    "mortie/8/bit-parity",
    "x is made of the rank's even bits and y of its odd bits, so rank 0 is the south corner "
    "and rank 1 lies to its north-east.",
    why="With the bits swapped, every block of data is drawn mirrored.",
    fix_code="Take x from bits 0, 2, 4 and so on of the rank, and y from bits 1, 3, 5.",
)
FULL_DEPTH = Requirement(
    "mortie/8/every-depth",
    "At every depth the mapping is that of HEALPix's pix2xyf and xyf2pix on one face.",
    why="Ranks pass 32 bits at depth 17 and 53 bits at depth 27, where narrow arithmetic loses cells.",
    fix_code="Interleave all 29 bits of x and y with 64-bit arithmetic.",
)
RANK_ORDER = Requirement(
    "mortie/8/rank-order",
    "The cells of one order within a subtree ascend by word as they do by the base-4 value of their digits.",
    why="Bitmaps and dense arrays are indexed by this rank.",
    fix_code="Compute a rank from the digits below the subtree's root, each less one, with the coarsest as "
    "the most significant.",
)
RANK_RANGE = Requirement(
    "mortie/8/rank-range",
    "At a depth d from 0 to 29, ranks lie below 4^d and coordinates below 2^d. "
    "The text does not say what happens to other input, such as a whole word.",
    why="An implementation that masks such input returns a plausible but meaningless place.",
    fix_code="Refuse a rank of 4^depth or more, and a coordinate of 2^depth or more. Any answer is allowed, "
    "but not a crash.",
    level=Level.MAY,
    basis=Basis.READING,
)
