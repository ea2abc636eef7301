"""The packed morton word (§1) and the kind that it carries (§4)."""

from reference.requirement import Basis, Level, Requirement

PREFIX = Requirement(
    "mortie/1/prefix",
    "Bits 63 to 60 hold the HEALPix base cell plus one.",
    why="Any other numbering puts every cell in the wrong twelfth of the sphere.",
)
INVALID_PREFIX = Requirement(
    "mortie/1/invalid-prefix",
    "A word whose prefix is 13, 14 or 15 is invalid. The text does not say what decoding one does.",
    why="There are twelve base cells, so a reader that trusts such a word indexes past its tables.",
)
NULL_WORD = Requirement(
    "mortie/1/null-word",
    "Prefix 0 marks an empty value and names no cell. The text does not say what decoding one does.",
    why="Fill values would otherwise be read as places.",
)
BODY = Requirement(
    "mortie/1/body",
    "Bits 59 to 6 hold the base-4 digits of the NESTED id for orders 1 to 27, order 1 highest.",
    why="Words would name different cells in different programs.",
)
ORDER_SUFFIX = Requirement(
    "mortie/1/order-suffix",
    "A suffix from 0 to 27 is the order of an area cell.",
    why="A cell and its first child differ only in the suffix.",
)
TAIL_SUFFIX = Requirement(
    "mortie/1/tail-suffix",
    "An area cell has the suffix 28 + 5*t28 at order 28, and 29 + 5*t28 + t29 at order 29.",
    why="The last two orders have no room in the body, and only this numbering sorts parents first.",
)
POINT_SUFFIX = Requirement(
    "mortie/1/point-suffix",
    "An order-29 point has the suffix 48 + 4*t28 + t29.",
    why="A point would be read as another point, or as an area.",
)
ZERO_FILL = Requirement(
    "mortie/1/zero-fill",
    "A writer leaves every body bit below a cell's order zero. A reader need not refuse a word with one set.",
    why="Equality, hashing and sorting work on raw words only if each cell has a single word.",
)
UNSIGNED = Requirement(
    "mortie/1/unsigned",
    "A word is an unsigned 64-bit integer, kept exactly and never read as a signed one.",
    why="Base cells 7 to 11 set bit 63, so a signed reading makes them negative and sorts them first.",
    must_refuse=True,
)
Z_ORDER = Requirement(
    "mortie/1/z-order",
    "Words sort as unsigned integers: in Z-order with parents before children, "
    "and with points after all the areas that share their 27 body tuples.",
    why="Range scans, bitmaps and merges of sorted arrays all rely on one order.",
)
CELL_RANGE = Requirement(
    "mortie/1/cell-range",
    "Only orders 0 to 29 and base cells 0 to 11 have words, and only order 29 has points. "
    "The text does not say what an encoder does with anything else.",
    why="An encoder that wraps such input returns the word of an unrelated cell.",
)
KIND = Requirement(
    "mortie/4/kind",
    "The suffix alone gives the kind: 0 to 47 is an area and 48 to 63 is an order-29 point.",
    why="Nothing else in a store says which words claim an area.",
)
MIXED_WORDS = Requirement(
    "mortie/4/mixed-words",
    "Areas of any orders and points may stand side by side in one array.",
    why="A reader that takes the order or kind from the first word misreads the others.",
)
TRUNCATION = Requirement(
    "mortie/4/truncation",
    "The cell that holds a finer cell or a point is the area word of its path cut to that order.",
    why="Shards and overviews are found by coarsening, so data would be filed under the wrong cell.",
    basis=Basis.READING,
)
NO_REFINEMENT = Requirement(
    "mortie/4/coarsen-to-finer",
    "The text does not say what coarsening gives for an order above the word's own, "
    "or for a point at order 29. Our reference returns the word unchanged.",
    why="Programs may differ here, above all on whether a point stays a point at order 29.",
    level=Level.MAY,
    basis=Basis.READING,
)
POINT_AS_CONTAINER = Requirement(
    "mortie/4/point-as-container",
    "The text does not say what a point holds. In our reference it holds itself and has no children.",
    why="Set operations often treat a point as the order-29 cell on its path.",
    level=Level.MAY,
    basis=Basis.READING,
)
POINTS_NOT_REENCODED = Requirement(
    "mortie/4/casts-are-transient",
    "A point coarsened for a lookup or for display is not stored in its place, "
    "and a viewer does not coarsen area cells to fit binary64.",
    why="Either would silently change what the data claims.",
    level=Level.SHOULD,
    unobservable="It is advice on what an application does with a result, and stored words keep no history.",
)
FROZEN = Requirement(
    "mortie/10/frozen",
    "The layouts, grammars and laws do not change within 1.x, and extensions only add to them.",
    why="Stored data has to keep its meaning under later releases.",
    unobservable="It is a promise about a series of releases. Run the suite on each one to check it.",
)
