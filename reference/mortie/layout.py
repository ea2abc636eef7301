"""The constants of the morton word and its strings (§1 to §4), shared by `exact` and `fast`."""

WORD_BITS = 64
BASE_CELLS = 12
MAX_ORDER = 29

PREFIX_SHIFT = 60
BODY_TUPLES = 27
SUFFIX_BITS = 6
SUFFIX_MASK = (1 << SUFFIX_BITS) - 1

FIRST_TAIL_SUFFIX = 28
"""From here on, each order-28 cell has a block of suffixes: its own, then its four children's."""
TAIL_BLOCK = 5
FIRST_POINT_SUFFIX = 48

BASE_COMPONENTS = ("1", "2", "3", "4", "5", "6", "-1", "-2", "-3", "-4", "-5", "-6")
"""How a decimal string begins, by base cell."""
ORDER_DIGITS = "1234"
POINT_MARK = "p"
MAX_LEGACY_ORDER = 18
"""The deepest order whose string, read as an integer, fits an i64."""

EARTH_RADIUS_KM = "6371.0088"
"""An exact decimal."""
