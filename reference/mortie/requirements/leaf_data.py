"""What is inside a leaf (§6.1): a zarr v3 hierarchy whose arrays hold words."""

from reference.requirement import Basis, Level, Requirement

ZARR_METADATA = Requirement(
    "mortie/6.1/zarr-metadata",
    "A leaf is plain zarr v3: its root, its groups and its arrays each have a well-formed zarr.json.",
    why="A zarr library cannot open the leaf, or does not see the array.",
)
FINITE_JSON = Requirement(
    "mortie/6.1/finite-json",
    "A zarr.json has no bare NaN or Infinity. They are not JSON, though zarr-python writes them.",
    why="Python reads them; zarr libraries in most other languages cannot open the group or array.",
    level=Level.SHOULD,
)
CONSOLIDATED = Requirement(
    "mortie/6.1/consolidated-metadata",
    "Consolidated metadata, if a leaf has it, gives each array the form that its own zarr.json does.",
    why="zarr-python prefers the copy, and then misreads the array or does not see it.",
    basis=Basis.READING,
)
CHUNKS = Requirement(
    "mortie/6.1/chunks-readable",
    "Every stored chunk has the key, and decodes to the shape and type, that its array declares.",
    why="Reading the array fails, or gives the fill value in place of the data.",
)
CORE_CODECS = Requirement(
    "mortie/6.1/core-codecs",
    "Besides what zagg writes, a reader reads the rest of zarr's core: gzip, blosc, transpose, v2 chunk "
    "keys, shards that are nested or compressed, and chunks of several frames.",
    why="A leaf is plain zarr v3, whose specification says that implementations should have these.",
    level=Level.SHOULD,
)
UNWRITTEN_CHUNKS = Requirement(
    "mortie/6.1/unwritten-chunks",
    "A reader opens a morton array in which some chunks are not stored. They hold the fill value.",
    why="zagg stores only the chunks that have data, so a reader that fails here opens few real stores.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
CELL_GROUP = Requirement(
    "mortie/6.1/cell-group",
    "A stamped leaf has arrays, in a group named after their cell order.",
    why="Readers open that group by name, and fail or find no data.",
    basis=Basis.CONVENTION,
)
CELL_AXIS = Requirement(
    "mortie/6.1/cell-axis",
    "A group's arrays agree on the length of each dimension. Along cells it is that of morton, or 4^depth.",
    why="Values cannot be matched to their cells or times.",
    basis=Basis.CONVENTION,
)
DENSE_AXIS = Requirement(
    "mortie/6.1/dense-axis",
    "The morton array has one entry for each of the shard's 4^depth cells.",
    why="The text allows any list of words, but moczarr derives them from positions and would mislabel them.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
WORD_TYPE = Requirement(
    "mortie/5/word-type",
    "An array of morton or toc words holds uint64, and the morton coordinate has one dimension.",
    why="Signed words read back negative, and floats lose their low bits.",
)
WORDS_VALID = Requirement(
    "mortie/5/coordinate-words",
    "Each entry of morton is a valid, zero-filled word, or 0 where nothing was written.",
    why="The entry names no cell, or fails to equal other words for the same cell.",
)
WORDS_IN_SHARD = Requirement(
    "mortie/6.1/words-in-shard",
    "Every word in a leaf's morton array lies within the leaf's shard.",
    why="A query for those cells opens another leaf, and a query for this shard gets foreign cells.",
    basis=Basis.READING,
)
WORDS_IN_PLACE = Requirement(
    "mortie/6.1/words-in-place",
    "On a dense axis, entry i of morton is the cell of rank i. It may be 0 only if that cell is unoccupied.",
    why="Readers that go by position and readers that go by word give the values to different cells.",
    basis=Basis.CONVENTION,
)
LOCATION_WORDS = Requirement(
    "mortie/6.1/location-words",
    "An array declared to hold locations exists, and holds valid, zero-filled morton words.",
    why="The values that it locates cannot be placed.",
    basis=Basis.CONVENTION,
)
TOC_WORDS = Requirement(
    "mortie/6.1/toc-words",
    "What is declared to hold toc words exists, and holds valid ones. Per cell, 0 means not observed.",
    why="Queries by time give meaningless answers for those values.",
    basis=Basis.CONVENTION,
)
RAGGED_ROWS = Requirement(
    "mortie/6.1/ragged-rows",
    "Each cell of a ragged array holds whole rows, and its location and toc arrays one word for each.",
    why="Reading the cell fails, or its values get the places and times of others.",
    basis=Basis.CONVENTION,
)
CONTENT_HASHES = Requirement(
    "mortie/6.1/content-hashes",
    "Each array in a stamp's content_hashes exists and has that SHA-256, and combined is the hash of those.",
    why="The values are not the ones that were committed.",
    basis=Basis.CONVENTION,
)
