"""The coverage tiers (§7): box, bitmap and root MOC."""

from reference.mortie import fixes
from reference.requirement import Basis, Level, Requirement

ENVELOPE = Requirement(
    "mortie/7.1/envelope",
    "A source leaf's stamp carries a coverage envelope of spec morton-moc/1.",
    why="Readers cannot tell which cells the leaf holds without opening its arrays.",
    fix_data="Upload the leaf's zarr.json again, or rebuild the leaf so that its stamp has coverage. The "
    "arrays are not affected.",
    fix_code="Write a coverage object of spec morton-moc/1 in the stamp of each source leaf.",
)
ENCODING = Requirement(
    "mortie/7/encoding",
    "A leaf's envelope has the encoding bitmap or full.",
    why="A reader cannot tell whether there is a bitmap, or what it means.",
    fix_data="In the leaf's stamp, set coverage.encoding to bitmap if it has a coverage.moc, or to full if "
    f"every cell is occupied. {fixes.METADATA_ONLY}",
    fix_code="Write a leaf's coverage.encoding as bitmap or full; ranges is for the root MOC.",
)
BOX_ONLY = Requirement(
    "mortie/7/encoding-present",
    "Every envelope has an encoding. zagg leaves it out when it writes only the box.",
    why="Readers fall back on the box, which also covers empty cells.",
    fix_data="Nothing is lost. For exact coverage, write the leaf again with a bitmap.",
    fix_code="Write coverage.encoding in every stamp, and fall back on the box when you read one without it.",
    level=Level.SHOULD,
)
ENVELOPE_ORDER = Requirement(
    "mortie/7.1/cell-order",
    "An envelope's cell_order is the manifest's, and is not coarser than the leaf's shard.",
    why="The bitmap and the arrays would be read at different orders.",
    fix_data="If the leaf's arrays are at the manifest's cell_order, correct coverage.cell_order in its "
    "stamp, and nothing is lost. Otherwise rebuild the leaf from the source.",
    fix_code="Write the manifest's cell_order in each coverage envelope.",
    basis=Basis.CONVENTION,
)
BOX_SLOTS = Requirement(
    "mortie/7.1/box-slots",
    "A box has exactly four slots, each a decimal string or null.",
    why="Readers take the slots by position, and a JSON number loses digits.",
    fix_data=fixes.BOX,
    fix_code="Write the box as four slots, with ids as JSON strings and null in those that are unused.",
)
BOX_MEMBERS = Requirement(
    "mortie/7.1/box-members",
    "The members of a box are areas within the shard, no finer than its cells, and do not overlap.",
    why="Queries are tested against the box first, so they select the wrong leaves.",
    fix_data=fixes.BOX,
    fix_code="Make the box of disjoint ancestors of the occupied cells, none coarser than the shard.",
    basis=Basis.READING,
)
BOX_COVERS = Requirement(
    "mortie/7.1/box-covers",
    "The box covers every occupied cell.",
    why="A query for a cell outside the box skips the leaf and comes back empty.",
    fix_data=fixes.BOX,
    fix_code="Compute the box from all of the leaf's occupied cells, after the last is written.",
)
BOX_CANONICAL = Requirement(
    "mortie/7.1/box-canonical",
    "The box is the occupied cells' deepest common ancestor if they fill it. Otherwise it is the deepest "
    "common ancestor of those under each of its children, in ascending order, with nulls last.",
    why="No data is lost, but equal coverage no longer gives equal stamps, and queries open more leaves.",
    fix_data=f"Replace coverage.box in the leaf's stamp with the expected one. {fixes.METADATA_ONLY}",
    fix_code="Split the cells once, below their deepest common ancestor, tighten each group to its own, and "
    "put the nulls last.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
FULL = Requirement(
    "mortie/7.1/full",
    "The encoding full means that every cell of the shard is occupied.",
    why="Readers report empty cells as covered.",
    fix_data="Rebuild the leaf so that it has a bitmap of its occupied cells. If it should be full, values "
    "are missing: upload its arrays again.",
    fix_code="Write full only when all 4^depth cells are occupied, and read it as every cell of the shard.",
)
FULL_HAS_NO_BITMAP = Requirement(
    "mortie/7.1/full-has-no-bitmap",
    "A leaf whose encoding is full has no bitmap sidecar.",
    why="Readers that go by the stamp and readers that go by the sidecar can disagree.",
    fix_data="Delete the leaf's coverage.moc if every cell is occupied, and otherwise set the encoding to "
    "bitmap. No values are lost.",
    fix_code="Write no coverage.moc for a full leaf, and delete one that an earlier write left.",
)
CELL_COUNT = Requirement(
    "mortie/7.2/cell-count",
    "A stamp's cells_with_data is the number of cells that the leaf's coverage marks as occupied.",
    why="Either the coverage or the stamp is from other data, so queries or totals are wrong.",
    fix_data="Upload the leaf's zarr.json and coverage.moc again from one run. If they still disagree, "
    "rebuild the leaf. Neither holds cell values.",
    fix_code="Count cells_with_data from the same set of cells as the bitmap.",
    basis=Basis.CONVENTION,
)
BITMAP_PRESENT = Requirement(
    "mortie/7.2/bitmap-present",
    "A leaf whose encoding is bitmap holds coverage.moc.",
    why="The leaf's exact coverage is lost, and its stamp was written before it was complete.",
    fix_data=fixes.BITMAP,
    fix_code="Write coverage.moc before the stamp, and do not take a missing one for an empty leaf.",
)
BITMAP_STREAM = Requirement(
    "mortie/7.2/zstd-stream",
    "The sidecar is one complete zstd stream, of any level, with or without a stated size.",
    why="Readers cannot decode it.",
    fix_data=fixes.BITMAP,
    fix_code="Decode the bitmap with a streaming zstd decoder, which needs no stated size, and refuse a "
    "stream that is cut short.",
    must_refuse=True,
)
BITMAP_SIZE = Requirement(
    "mortie/7.2/bitmap-size",
    "The sidecar inflates to exactly ceil(4^depth / 8) bytes. A decoder refuses any other size.",
    why="Padding or cutting it gives a partial set of cells, so queries miss data.",
    fix_data=fixes.BITMAP,
    fix_code="Write exactly ceil(4^depth / 8) bytes, and refuse any other inflated size without padding or "
    "cutting it.",
    must_refuse=True,
)
BIT_ORDER = Requirement(
    "mortie/7.2/bit-order",
    "Bit i stands for the cell of rank i in the shard, counted from the most significant bit of each byte.",
    why="Any other order marks the wrong cells.",
    fix_code="Keep the cell of rank i in byte i // 8, under the mask 0x80 >> (i % 8).",
)
OCCUPANCY = Requirement(
    "mortie/7.2/exact-occupancy",
    "The bitmap marks exactly the occupied cells. Where the leaf has an array named count, those include "
    "every cell that it counts.",
    why="Queries skip cells that hold data, or report empty ones as covered.",
    fix_data="Upload the whole leaf again from one run, since the bitmap or the arrays are stale or "
    "incomplete. If they still disagree, values may be lost: rebuild the leaf from the source.",
    fix_code="Set a bit for each cell that has an observation, and for no other. A non-zero morton word "
    "does not show that. In a reader, combine cells by containment, since shards may differ in order.",
)
SPARE_BITS = Requirement(
    "mortie/7.2/spare-bits",
    "The bits that pad a bitmap of depth 0 or 1 to a byte are zero.",
    why="A reader that unpacks the whole byte finds cells that do not exist.",
    fix_data="Clear the bits after the last cell in the leaf's coverage.moc, and update nbytes in its "
    "stamp. Nothing is lost.",
    fix_code="Write zeros after the last cell's bit, and read only the first 4^depth bits.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
SIDECAR_FIELDS = Requirement(
    "mortie/7.2/sidecar-fields",
    "An envelope's sidecar, nbytes and raw_nbytes give the bitmap's name, stored size and raw size.",
    why="The bitmap may have been replaced since the leaf was stamped.",
    fix_data="Upload the coverage.moc that was written with this stamp. If it was only recompressed, "
    "correct these fields in the stamp. No values are lost.",
    fix_code="Take nbytes and raw_nbytes from the bitmap as it was written.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
ROOT_KEYS = Requirement(
    "mortie/7.3/required-keys",
    "The root MOC is a JSON object with spec morton-moc/1, encoding ranges, an integer order and a list of "
    "ranges. A reader checks all four and infers none.",
    why="A reader would take some other document for the list of shards.",
    fix_data=fixes.ROOT_MOC,
    fix_code="Check spec, encoding, order and ranges, and refuse a root MOC in which one is missing or "
    "wrong.",
    must_refuse=True,
)
ROOT_ORDER = Requirement(
    "mortie/7.3/shard-order",
    "The root MOC's order is the store's shard order.",
    why="Readers would look for leaves at a depth that has none.",
    fix_data=fixes.ROOT_MOC,
    fix_code="Write the root MOC at the manifest's shard_order, not its cell_order.",
)
RANGE_RUN = Requirement(
    "mortie/7.3/range-run",
    "A range is a pair, first and last, and stands for all the cells from one to the other in rank order, "
    "both included.",
    why="Any other reading drops shards or invents them.",
    fix_data=fixes.ROOT_MOC,
    fix_code="Expand a range by rank, with both ends included, and not by counting through decimal numbers.",
)
ENDPOINT_STRING = Requirement(
    "mortie/7.3/endpoint-string",
    "An endpoint is a decimal string without the mark p, and never a JSON number.",
    why="JSON parsers round large numbers, and a lenient parse names some other shard.",
    fix_data=fixes.ROOT_MOC,
    fix_code="Write endpoints as JSON strings, and refuse a number or a string that ends in p.",
    must_refuse=True,
)
ENDPOINT_ORDER = Requirement(
    "mortie/7.3/endpoint-order",
    "Every endpoint has the order that the envelope states.",
    why="Ranks of different orders do not make a run, so the range would name the wrong shards.",
    fix_data=fixes.ROOT_MOC,
    fix_code="Refuse an endpoint whose number of order digits is not the MOC's order.",
    must_refuse=True,
)
RANGE_ONE_BASE = Requirement(
    "mortie/7.3/one-base-cell",
    "Both ends of a range lie in one base cell.",
    why="Readers count ranks within the first endpoint's base cell, and lose the rest.",
    fix_data=fixes.ROOT_MOC,
    fix_code="Start a new range at each base cell, and refuse a range whose ends lie in two.",
    must_refuse=True,
)
RANGE_DIRECTION = Requirement(
    "mortie/7.3/first-not-after-last",
    "A range's first cell does not come after its last.",
    why="Readers take the range to be empty and leave out its shards.",
    fix_data=fixes.ROOT_MOC,
    fix_code="Compare a range's ends by rank, not as signed numbers, and refuse one that runs backward.",
    must_refuse=True,
)
RANGES_ASCEND = Requirement(
    "mortie/7.3/ranges-ascend",
    "Ranges ascend by packed word, base cells 1 to 6 and then -1 to -6, and do not overlap. Adjacent ones "
    "need not be merged.",
    why="A reader that searches the list misses shards, or reads some twice.",
    fix_data=fixes.ROOT_MOC,
    fix_code="Sort the shards by unsigned word, and drop repeats, before you join them into ranges.",
)
CARRIER_FIELDS = Requirement(
    "mortie/7.3/carrier-fields",
    "source, generated_at, time_range and any other key of the root MOC are informative, and need not be "
    "there. A time_range normally spans those of the stamps.",
    why="A reader that cannot list finds the windows of a calendar schedule from time_range.",
    fix_data="Nothing needs to change, and nothing is lost. `conformance repair` derives the root MOC again "
    "from the stamps.",
    fix_code="Ignore keys of the root MOC other than spec, encoding, order and ranges, and require none of "
    "them.",
    level=Level.MAY,
)
ROOT_LISTS_ALL = Requirement(
    "mortie/7.3/lists-every-shard",
    "A root MOC, if there is one, lists every shard that has a stamped leaf.",
    why="Readers trust it in place of a walk, and silently leave out the shards that it omits.",
    fix_data=fixes.ROOT_MOC,
    fix_code="Write the root MOC after the last leaf is stamped, from all the store's leaves and not only "
    "this run's.",
    basis=Basis.READING,
)
ROOT_STALE = Requirement(
    "mortie/7.3/stale-shard",
    "Each shard that the root MOC lists has a stamped leaf. The MOC is only a cache, so this is a warning.",
    why="Either the shard's leaves are lost, or the MOC is stale and should be regenerated.",
    fix_data="If these shards should have data, it is missing: upload their leaves again, or rebuild them. "
    "Otherwise run `conformance repair` and upload the coverage.moc that it writes.",
    fix_code="Write the root MOC again after removing leaves, and pass over a listed shard that has no "
    "stamped leaf.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
