"""The coverage tiers (§7): box, bitmap and root MOC."""

from reference.requirement import Basis, Level, Requirement

ENVELOPE = Requirement(
    "mortie/7.1/envelope",
    "A source leaf's stamp carries a coverage envelope of spec morton-moc/1.",
    why="Readers cannot tell which cells the leaf holds without opening its arrays.",
)
ENCODING = Requirement(
    "mortie/7/encoding",
    "A leaf's envelope has the encoding bitmap or full.",
    why="A reader cannot tell whether there is a bitmap, or what it means.",
)
BOX_ONLY = Requirement(
    "mortie/7/encoding-present",
    "Every envelope has an encoding. zagg leaves it out when it writes only the box.",
    why="Readers fall back on the box, which also covers empty cells.",
    level=Level.SHOULD,
)
ENVELOPE_ORDER = Requirement(
    "mortie/7.1/cell-order",
    "An envelope's cell_order is the manifest's, and is not coarser than the leaf's shard.",
    why="The bitmap and the arrays would be read at different orders.",
    basis=Basis.CONVENTION,
)
BOX_SLOTS = Requirement(
    "mortie/7.1/box-slots",
    "A box has exactly four slots, each a decimal string or null.",
    why="Readers take the slots by position, and a JSON number loses digits.",
)
BOX_MEMBERS = Requirement(
    "mortie/7.1/box-members",
    "The members of a box are areas within the shard, no finer than its cells, and do not overlap.",
    why="Queries are tested against the box first, so they select the wrong leaves.",
    basis=Basis.READING,
)
BOX_COVERS = Requirement(
    "mortie/7.1/box-covers",
    "The box covers every occupied cell.",
    why="A query for a cell outside the box skips the leaf and comes back empty.",
)
BOX_CANONICAL = Requirement(
    "mortie/7.1/box-canonical",
    "The box is the occupied cells' deepest common ancestor if they fill it. Otherwise it is the deepest "
    "common ancestor of those under each of its children, in ascending order, with nulls last.",
    why="No data is lost, but equal coverage no longer gives equal stamps, and queries open more leaves.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
FULL = Requirement(
    "mortie/7.1/full",
    "The encoding full means that every cell of the shard is occupied.",
    why="Readers report empty cells as covered.",
)
FULL_HAS_NO_BITMAP = Requirement(
    "mortie/7.1/full-has-no-bitmap",
    "A leaf whose encoding is full has no bitmap sidecar.",
    why="Readers that go by the stamp and readers that go by the sidecar can disagree.",
)
CELL_COUNT = Requirement(
    "mortie/7.2/cell-count",
    "A stamp's cells_with_data is the number of cells that the leaf's coverage marks as occupied.",
    why="Either the coverage or the stamp is from other data, so queries or totals are wrong.",
    basis=Basis.CONVENTION,
)
BITMAP_PRESENT = Requirement(
    "mortie/7.2/bitmap-present",
    "A leaf whose encoding is bitmap holds coverage.moc.",
    why="The leaf's exact coverage is lost, and its stamp was written before it was complete.",
)
BITMAP_STREAM = Requirement(
    "mortie/7.2/zstd-stream",
    "The sidecar is one complete zstd stream, of any level, with or without a stated size.",
    why="Readers cannot decode it.",
    must_refuse=True,
)
BITMAP_SIZE = Requirement(
    "mortie/7.2/bitmap-size",
    "The sidecar inflates to exactly ceil(4^depth / 8) bytes. A decoder refuses any other size.",
    why="Padding or cutting it gives a partial set of cells, so queries miss data.",
    must_refuse=True,
)
BIT_ORDER = Requirement(
    "mortie/7.2/bit-order",
    "Bit i stands for the cell of rank i in the shard, counted from the most significant bit of each byte.",
    why="Any other order marks the wrong cells.",
)
OCCUPANCY = Requirement(
    "mortie/7.2/exact-occupancy",
    "The bitmap marks exactly the occupied cells. Where the leaf has an array named count, those include "
    "every cell that it counts.",
    why="Queries skip cells that hold data, or report empty ones as covered.",
)
SPARE_BITS = Requirement(
    "mortie/7.2/spare-bits",
    "The bits that pad a bitmap of depth 0 or 1 to a byte are zero.",
    why="A reader that unpacks the whole byte finds cells that do not exist.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
SIDECAR_FIELDS = Requirement(
    "mortie/7.2/sidecar-fields",
    "An envelope's sidecar, nbytes and raw_nbytes give the bitmap's name, stored size and raw size.",
    why="The bitmap may have been replaced since the leaf was stamped.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
ROOT_KEYS = Requirement(
    "mortie/7.3/required-keys",
    "The root MOC is a JSON object with spec morton-moc/1, encoding ranges, an integer order and a list of "
    "ranges. A reader checks all four and infers none.",
    why="A reader would take some other document for the list of shards.",
    must_refuse=True,
)
ROOT_ORDER = Requirement(
    "mortie/7.3/shard-order",
    "The root MOC's order is the store's shard order.",
    why="Readers would look for leaves at a depth that has none.",
)
RANGE_RUN = Requirement(
    "mortie/7.3/range-run",
    "A range is a pair, first and last, and stands for all the cells from one to the other in rank order, "
    "both included.",
    why="Any other reading drops shards or invents them.",
)
ENDPOINT_STRING = Requirement(
    "mortie/7.3/endpoint-string",
    "An endpoint is a decimal string without the mark p, and never a JSON number.",
    why="JSON parsers round large numbers, and a lenient parse names some other shard.",
    must_refuse=True,
)
ENDPOINT_ORDER = Requirement(
    "mortie/7.3/endpoint-order",
    "Every endpoint has the order that the envelope states.",
    why="Ranks of different orders do not make a run, so the range would name the wrong shards.",
    must_refuse=True,
)
RANGE_ONE_BASE = Requirement(
    "mortie/7.3/one-base-cell",
    "Both ends of a range lie in one base cell.",
    why="Readers count ranks within the first endpoint's base cell, and lose the rest.",
    must_refuse=True,
)
RANGE_DIRECTION = Requirement(
    "mortie/7.3/first-not-after-last",
    "A range's first cell does not come after its last.",
    why="Readers take the range to be empty and leave out its shards.",
    must_refuse=True,
)
RANGES_ASCEND = Requirement(
    "mortie/7.3/ranges-ascend",
    "Ranges ascend by packed word, base cells 1 to 6 and then -1 to -6, and do not overlap. Adjacent ones "
    "need not be merged.",
    why="A reader that searches the list misses shards, or reads some twice.",
)
CARRIER_FIELDS = Requirement(
    "mortie/7.3/carrier-fields",
    "source, generated_at, time_range and any other key of the root MOC are informative, and need not be "
    "there. A time_range normally spans those of the stamps.",
    why="A reader that cannot list finds the windows of a calendar schedule from time_range.",
    level=Level.MAY,
)
ROOT_LISTS_ALL = Requirement(
    "mortie/7.3/lists-every-shard",
    "A root MOC, if there is one, lists every shard that has a stamped leaf.",
    why="Readers trust it in place of a walk, and silently leave out the shards that it omits.",
    basis=Basis.READING,
)
ROOT_STALE = Requirement(
    "mortie/7.3/stale-shard",
    "Each shard that the root MOC lists has a stamped leaf. The MOC is only a cache, so this is a warning.",
    why="Either the shard's leaves are lost, or the MOC is stale and should be regenerated.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
