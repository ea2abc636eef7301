"""What is inside a leaf (§6.1): a zarr v3 hierarchy whose arrays hold words."""

from reference.mortie import fixes
from reference.requirement import Basis, Level, Requirement

ZARR_METADATA = Requirement(
    "mortie/6.1/zarr-metadata",
    "A leaf is plain zarr v3: its root, its groups and its arrays each have a well-formed zarr.json.",
    why="A zarr library cannot open the leaf, or does not see the array.",
    fix_data="Upload this zarr.json again from the writer's output. The chunks cannot be read without it, "
    "so if there is no sound copy, rebuild the leaf from the source.",
    fix_code="Write and read leaves with a zarr v3 library, with a zarr.json for the root, each group and "
    "each array.",
)
FINITE_JSON = Requirement(
    "mortie/6.1/finite-json",
    "A zarr.json has no bare NaN or Infinity. They are not JSON, though zarr-python writes them.",
    why="Python reads them; zarr libraries in most other languages cannot open the group or array.",
    fix_data="Put the bare NaN or Infinity in quotes in this zarr.json, or remove the attribute. "
    f"{fixes.METADATA_ONLY}",
    fix_code="Write NaN and the infinities in zarr.json as strings, not as bare words.",
    level=Level.SHOULD,
)
CONSOLIDATED = Requirement(
    "mortie/6.1/consolidated-metadata",
    "Consolidated metadata, if a leaf has it, gives each array the form that its own zarr.json does.",
    why="zarr-python prefers the copy, and then misreads the array or does not see it.",
    fix_data="Consolidate the leaf's metadata again, or delete consolidated_metadata from its zarr.json. "
    f"{fixes.METADATA_ONLY}",
    fix_code="Consolidate the metadata after the last array is written, or not at all.",
    basis=Basis.READING,
)
CHUNKS = Requirement(
    "mortie/6.1/chunks-readable",
    "Every stored chunk has the key, and decodes to the shape and type, that its array declares.",
    why="Reading the array fails, or gives the fill value in place of the data.",
    fix_data="Upload the chunk again from the writer's output. Without a sound copy its values are lost: "
    "rebuild the leaf from the source.",
    fix_code="Encode and decode each chunk by the codecs, shape and key encoding in its array's zarr.json.",
)
CORE_CODECS = Requirement(
    "mortie/6.1/core-codecs",
    "Besides what zagg writes, a reader reads the rest of zarr's core: gzip, blosc, transpose, v2 chunk "
    "keys, shards that are nested or compressed, and chunks of several frames.",
    why="A leaf is plain zarr v3, whose specification says that implementations should have these.",
    fix_code="Read arrays through a full zarr v3 library, or add the codec or chunk key form that the case "
    "uses.",
    level=Level.SHOULD,
)
UNWRITTEN_CHUNKS = Requirement(
    "mortie/6.1/unwritten-chunks",
    "A reader opens a morton array in which some chunks are not stored. They hold the fill value.",
    why="zagg stores only the chunks that have data, so a reader that fails here opens few real stores.",
    fix_code="Treat a chunk that is not stored as full of the fill value, and a morton word of 0 as no cell.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
CELL_GROUP = Requirement(
    "mortie/6.1/cell-group",
    "A stamped leaf has arrays, in a group named after their cell order.",
    why="Readers open that group by name, and fail or find no data.",
    fix_data="Rename the group if it has another name. If it is missing, upload it again; without a copy "
    "the leaf's values are lost, and it must be rebuilt from the source.",
    fix_code="Put the arrays in a group named after the cell order, and open that group by name.",
    basis=Basis.CONVENTION,
)
CELL_AXIS = Requirement(
    "mortie/6.1/cell-axis",
    "A group's arrays agree on the length of each dimension. Along cells it is that of morton, or 4^depth.",
    why="Values cannot be matched to their cells or times.",
    fix_data=f"The values cannot be matched to their cells. {fixes.REBUILD_LEAF}",
    fix_code="Give all arrays of a group the same length along each dimension that they share.",
    basis=Basis.CONVENTION,
)
DENSE_AXIS = Requirement(
    "mortie/6.1/dense-axis",
    "The morton array has one entry for each of the shard's 4^depth cells.",
    why="The text allows any list of words, but moczarr derives them from positions and would mislabel them.",
    fix_data="Write the leaf again with each value at its cell's rank, and the fill value elsewhere. "
    "Nothing is lost.",
    fix_code="Write one entry for each of the shard's 4^depth cells. When you read a shorter axis, go by "
    "its words, not by position.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
WORD_TYPE = Requirement(
    "mortie/5/word-type",
    "An array of morton or toc words holds uint64, and the morton coordinate has one dimension.",
    why="Signed words read back negative, and floats lose their low bits.",
    fix_data="Write the array again as uint64. Words stored as int64 can be reinterpreted without loss; "
    "those stored as floats must be computed again.",
    fix_code="Store morton and toc words as uint64, and the morton coordinate with one dimension.",
)
WORDS_VALID = Requirement(
    "mortie/5/coordinate-words",
    "Each entry of morton is a valid, zero-filled word, or 0 where nothing was written.",
    why="The entry names no cell, or fails to equal other words for the same cell.",
    fix_data=fixes.MORTON_ARRAY,
    fix_code="Write only valid words with zeros below their order, and take 0 for a cell that was not "
    "written.",
)
WORDS_IN_SHARD = Requirement(
    "mortie/6.1/words-in-shard",
    "Every word in a leaf's morton array lies within the leaf's shard.",
    why="A query for those cells opens another leaf, and a query for this shard gets foreign cells.",
    fix_data="If the leaf was copied from another shard, move it back. Otherwise rebuild it from the "
    "source, since its values may belong to other cells.",
    fix_code="Send each cell to the leaf of its ancestor at the shard order.",
    basis=Basis.READING,
)
WORDS_IN_PLACE = Requirement(
    "mortie/6.1/words-in-place",
    "On a dense axis, entry i of morton is the cell of rank i. It may be 0 only if that cell is unoccupied.",
    why="Readers that go by position and readers that go by word give the values to different cells.",
    fix_data="Rebuild the leaf from the source, since either the words or the values are out of place. If "
    "you know that the values lie by rank, writing morton again is enough.",
    fix_code="Store each cell's word and values at its rank in the shard.",
    basis=Basis.CONVENTION,
)
LOCATION_WORDS = Requirement(
    "mortie/6.1/location-words",
    "An array declared to hold locations exists, and holds valid, zero-filled morton words.",
    why="The values that it locates cannot be placed.",
    fix_data="Upload the array of locations again. Without a sound copy those positions are lost: rebuild "
    "the leaf from the source.",
    fix_code="Write the array that ragged.locations names, with a valid, zero-filled morton word for each "
    "row.",
    basis=Basis.CONVENTION,
)
TOC_WORDS = Requirement(
    "mortie/6.1/toc-words",
    "What is declared to hold toc words exists, and holds valid ones. Per cell, 0 means not observed.",
    why="Queries by time give meaningless answers for those values.",
    fix_data="Upload the array of toc words again. Without a sound copy those times are lost: rebuild the "
    "leaf from the source.",
    fix_code="Make toc words with the encoders, store them as uint64, and keep 0 for a cell that was not "
    "observed.",
    basis=Basis.CONVENTION,
)
RAGGED_ROWS = Requirement(
    "mortie/6.1/ragged-rows",
    "Each cell of a ragged array holds whole rows, and its location and toc arrays one word for each.",
    why="Reading the cell fails, or its values get the places and times of others.",
    fix_data=f"The rows cannot be matched to their places and times. {fixes.REBUILD_LEAF}",
    fix_code="Write whole rows in each cell of a ragged array, and one location and one toc word for each "
    "row.",
    basis=Basis.CONVENTION,
)
CONTENT_HASHES = Requirement(
    "mortie/6.1/content-hashes",
    "Each array in a stamp's content_hashes exists and has that SHA-256, and combined is the hash of those.",
    why="The values are not the ones that were committed.",
    fix_data="Upload the whole leaf again from the writer's output. Without a sound copy the committed "
    "values are lost: rebuild the leaf from the source, and do not just update the hash.",
    fix_code="Hash each array's decoded values, little-endian in C order, after the last write to it.",
    basis=Basis.CONVENTION,
)
