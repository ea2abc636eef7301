"""The packed morton word (§1) and the kind that it carries (§4)."""

from reference.requirement import Basis, Level, Requirement

PREFIX = Requirement(
    "mortie/1/prefix",
    "Bits 63 to 60 hold the HEALPix base cell plus one.",
    why="Any other numbering puts every cell in the wrong twelfth of the sphere.",
    fix_code="Store the base cell plus one in the top four bits, and subtract the one when you decode.",
)
INVALID_PREFIX = Requirement(
    "mortie/1/invalid-prefix",
    "A word whose prefix is 13, 14 or 15 is invalid. The text does not say what decoding one does.",
    why="There are twelve base cells, so a reader that trusts such a word indexes past its tables.",
    fix_code="Treat a word whose top four bits are 13, 14 or 15 as invalid before you index by base cell.",
)
NULL_WORD = Requirement(
    "mortie/1/null-word",
    "Prefix 0 marks an empty value and names no cell. The text does not say what decoding one does.",
    why="Fill values would otherwise be read as places.",
    fix_code="Test for prefix 0 before you subtract one from it, and report such a word as naming no cell.",
)
BODY = Requirement(
    "mortie/1/body",
    "Bits 59 to 6 hold the base-4 digits of the NESTED id for orders 1 to 27, order 1 highest.",
    why="Words would name different cells in different programs.",
    fix_code="Put the digit of order k at bits 61 - 2k and 60 - 2k, using 64-bit shifts.",
)
ORDER_SUFFIX = Requirement(
    "mortie/1/order-suffix",
    "A suffix from 0 to 27 is the order of an area cell.",
    why="A cell and its first child differ only in the suffix.",
    fix_code="Read the order of a cell up to order 27 from the low six bits, and write it there.",
)
TAIL_SUFFIX = Requirement(
    "mortie/1/tail-suffix",
    "An area cell has the suffix 28 + 5*t28 at order 28, and 29 + 5*t28 + t29 at order 29.",
    why="The last two orders have no room in the body, and only this numbering sorts parents first.",
    fix_code="Keep the digits of orders 28 and 29 in the suffix, not the body: 28 + 5*t28, plus 1 + t29 at "
    "order 29.",
)
POINT_SUFFIX = Requirement(
    "mortie/1/point-suffix",
    "An order-29 point has the suffix 48 + 4*t28 + t29.",
    why="A point would be read as another point, or as an area.",
    fix_code="Give a point the suffix 48 + 4*t28 + t29. Its stride is 4, where an area's is 5.",
)
ZERO_FILL = Requirement(
    "mortie/1/zero-fill",
    "A writer leaves every body bit below a cell's order zero. A reader need not refuse a word with one set.",
    why="Equality, hashing and sorting work on raw words only if each cell has a single word.",
    fix_code="Clear the body bits below the cell's order whenever you build or coarsen a word.",
)
UNSIGNED = Requirement(
    "mortie/1/unsigned",
    "A word is an unsigned 64-bit integer, kept exactly and never read as a signed one.",
    why="Base cells 7 to 11 set bit 63, so a signed reading makes them negative and sorts them first.",
    fix_code="Hold words in an unsigned 64-bit type from end to end, never a float or a signed integer, and "
    "refuse values outside 0 to 2^64 - 1.",
    must_refuse=True,
)
Z_ORDER = Requirement(
    "mortie/1/z-order",
    "Words sort as unsigned integers: in Z-order with parents before children, "
    "and with points after all the areas that share their 27 body tuples.",
    why="Range scans, bitmaps and merges of sorted arrays all rely on one order.",
    fix_code="Compare whole words as unsigned integers. A signed comparison puts base cells 7 to 11 first.",
)
CELL_RANGE = Requirement(
    "mortie/1/cell-range",
    "Only orders 0 to 29 and base cells 0 to 11 have words, and only order 29 has points. "
    "The text does not say what an encoder does with anything else.",
    why="An encoder that wraps such input returns the word of an unrelated cell.",
    fix_code="Check the order (0 to 29, and 29 for a point) and the base cell (0 to 11) before you encode.",
)
KIND = Requirement(
    "mortie/4/kind",
    "The suffix alone gives the kind: 0 to 47 is an area and 48 to 63 is an order-29 point.",
    why="Nothing else in a store says which words claim an area.",
    fix_code="Take a word for a point exactly when its low six bits are 48 or more.",
)
MIXED_WORDS = Requirement(
    "mortie/4/mixed-words",
    "Areas of any orders and points may stand side by side in one array.",
    why="A reader that takes the order or kind from the first word misreads the others.",
    fix_code="Read the order and the kind from each word, not once for the whole array.",
)
TRUNCATION = Requirement(
    "mortie/4/truncation",
    "The cell that holds a finer cell or a point is the area word of its path cut to that order.",
    why="Shards and overviews are found by coarsening, so data would be filed under the wrong cell.",
    fix_code="Cut the path to the new order, clear the bits below it, and write the area suffix of that "
    "order.",
    basis=Basis.READING,
)
NO_REFINEMENT = Requirement(
    "mortie/4/coarsen-to-finer",
    "The text does not say what coarsening gives for an order above the word's own, "
    "or for a point at order 29. Our reference returns the word unchanged.",
    why="Programs may differ here, above all on whether a point stays a point at order 29.",
    fix_code="Return the word unchanged, or for a point its cell, or refuse. Do not crash.",
    level=Level.MAY,
    basis=Basis.READING,
)
POINT_AS_CONTAINER = Requirement(
    "mortie/4/point-as-container",
    "The text does not say what a point holds. In our reference it holds itself and has no children.",
    why="Set operations often treat a point as the order-29 cell on its path.",
    fix_code="Let a point hold only itself, or refuse. Any answer is allowed, but not a crash.",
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
