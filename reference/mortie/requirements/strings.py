"""The decimal string (§2) and its tie-break (§4)."""

from reference.requirement import Basis, Level, Requirement

BASE_COMPONENT = Requirement(
    "mortie/2/base-component",
    "A string begins with 1 to 6 for base cells 0 to 5, and with -1 to -6 for base cells 6 to 11.",
    why="The sign is neither bit 63 nor the hemisphere, and a wrong guess renames a whole base cell.",
    fix_code="Write base cell b as b + 1 if it is below 6, and otherwise as -(b - 5). Parse it the same way.",
    basis=Basis.CONVENTION,
)
ORDER_DIGITS = Requirement(
    "mortie/2/order-digits",
    "After the base component comes one digit for each order: the stored tuple plus one.",
    why="Paths and inventories hold these strings, so another spelling finds no data.",
    fix_code="Add one to each base-4 digit when you write a string, and subtract it when you parse.",
)
GRAMMAR = Requirement(
    "mortie/2/grammar",
    "A string is an optional minus sign, one digit from 1 to 6, digits from 1 to 4 and an optional p, "
    "all ASCII. Nothing else names a cell.",
    why="A lenient parser takes a stray folder or a typing mistake for some cell.",
    fix_code="Match the whole string against -?[1-6][1-4]*p? in ASCII before you parse. Do not trim it or "
    "use a general integer parser.",
    must_refuse=True,
)
MAX_DIGITS = Requirement(
    "mortie/2/max-digits",
    "A string has at most 29 order digits, since no deeper order has a word.",
    why="A parser that drops or wraps the surplus returns a different cell.",
    fix_code="Refuse a string with more than 29 digits after its base component.",
    basis=Basis.READING,
    must_refuse=True,
)
MARK_NEEDS_ORDER_29 = Requirement(
    "mortie/2/mark-needs-order-29",
    "The mark p may follow only a string of exactly 29 order digits.",
    why="Points exist at no other order, so such a string names nothing.",
    fix_code="Refuse a final p unless exactly 29 order digits precede it.",
    must_refuse=True,
)
POINT_MARK = Requirement(
    "mortie/2/point-mark",
    "A point is rendered with a final p, and an area without one.",
    why="Without the mark a point comes back from its string as an area.",
    fix_code="Append p when the word's suffix is 48 or more, and only then.",
)
ROUND_TRIP = Requirement(
    "mortie/2/round-trip",
    "Parsing a word's string gives that word again, for both kinds.",
    why="Ids must survive logs, paths and inventories.",
    fix_code="Make the parser the exact inverse of the renderer, including the digits of orders 28 and 29 "
    "and the mark p.",
)
PREFIX_IS_ANCESTOR = Requirement(
    "mortie/2/prefix-is-ancestor",
    "One cell holds another exactly when its string is a prefix of the other's.",
    why="At orders 28 and 29 a range of words is not a subtree, so a range test misplaces points.",
    fix_code="Decide containment by comparing the sign, the base digit and the leading order digits of the "
    "two cells.",
)
LEGACY_VALUE = Requirement(
    "mortie/2/legacy-value",
    "The legacy signed integer of a cell is its decimal string read as a number.",
    why="Data from before the packed word is keyed by these integers.",
    fix_code="Convert through the decimal string, with its sign, using integers only.",
    basis=Basis.CONVENTION,
)
LEGACY_CAP = Requirement(
    "mortie/2/legacy-cap",
    "The legacy integer is refused above order 18, where the string no longer fits an i64.",
    why="An overflowed integer names some other cell, or none.",
    fix_code="Refuse to make a legacy integer for a cell deeper than order 18.",
    basis=Basis.READING,
    must_refuse=True,
)
LEGACY_DIGITS = Requirement(
    "mortie/2/legacy-digits",
    "The text does not say what becomes of a legacy integer whose digits are not a decimal string.",
    why="A reader that takes such a number returns the word of some unrelated cell.",
    fix_code="Refuse a legacy integer whose digits do not spell a cell. Any answer is allowed, but not a "
    "crash.",
    level=Level.MAY,
    basis=Basis.READING,
)
STABLE_TYPES = Requirement(
    "mortie/2/stable-types",
    "The type of a result does not depend on the data: strings for display, unsigned words for storage.",
    why="Code tested on coarse cells would break on fine ones.",
    unobservable="Types belong to a language's API, and an adapter converts them before the suite sees them.",
)
UNMARKED_IS_AREA = Requirement(
    "mortie/4/unmarked-is-area",
    "A string without p parses to the area word, at order 29 as at any other.",
    why="Paths and older renders never carry the mark, and they mean areas.",
    fix_code="Parse a 29-digit string without p to the area word, whose suffix is below 48.",
)
MARKED_IS_POINT = Requirement(
    "mortie/4/marked-is-point",
    "An order-29 string that ends in p parses to the point word.",
    why="A location would come back claiming an area.",
    fix_code="When a string ends in p, build the point word, whose suffix is 48 + 4*t28 + t29.",
)
PARSE_ENTRY_POINTS = Requirement(
    "mortie/4/parse-entry-points",
    "mortie offers the parser for one string, for an array of any shape and as an array constructor.",
    why="Callers choose an entry point by convenience and expect the same answer from each.",
    unobservable="Names and array shapes belong to one Python library. Each entry point that an adapter "
    "exposes gets all the parsing cases.",
)
