"""Objects, packs and blobs: sections 2, 5, 6, 7, 9.2 and 11."""

from reference.requirement import Basis, Level, Requirement

EXISTS = Requirement(
    "stt/2/object-exists",
    "Every object that the manifest names exists, as a plain file inside the dataset.",
    why="Its tiles cannot be read.",
)
CONTENT_ADDRESS = Requirement(
    "stt/2/content-address",
    "A pack or directory is named by the first 128 bits of the BLAKE3 hash of all its bytes, magic included.",
    why="Caches keep an object for ever under its name, so other bytes under that name are never corrected.",
)
PACK_LENGTH = Requirement(
    "stt/3/pack-length",
    "A pack is as long as the manifest says, magic included.",
    why="The pack was cut short or replaced, and ranges near its end fail.",
)
MAGIC = Requirement(
    "stt/9.2/magic",
    "A pack starts with STTP and a directory with STTD, then a version byte of 2 or 3 and three zeros. "
    "A reader checks all eight bytes.",
    why="An object of another kind or layout would be read as this one.",
    must_refuse=True,
)
MAGIC_2_ACCEPTED = Requirement(
    "stt/9.2/magic-2-accepted",
    "A reader accepts magic version 2 whatever the manifest's formatVersion.",
    why="Migration leaves packs untouched, so most published datasets have it.",
)
MAGIC_CURRENT = Requirement(
    "stt/9.2/magic-current",
    "A writer gives new objects magic version 3. Migrated datasets keep version 2, so this only warns.",
    why="Version 2 marks packs that predate the present rules for alignment, bounds and CRS.",
    level=Level.SHOULD,
)
BLOB_RANGE = Requirement(
    "stt/9.2/blob-range",
    "An entry's pack id indexes `packs`, and its blob lies wholly in that pack. "
    "Offsets count from the start of the object, so the first is 8.",
    why="The reader fetches bytes that are not the tile.",
)
BLOBS_DISJOINT = Requirement(
    "stt/5/blobs-disjoint",
    "Entries either share a blob, with the same lengths and checksum, or point at ranges that do not "
    "overlap.",
    why="At least one of two overlapping ranges is not a tile.",
    basis=Basis.READING,
)
PACKS_FILLED = Requirement(
    "stt/5/packs-filled",
    "After its magic, a pack holds only blobs that the directory points at.",
    why="Other bytes are stored and cached for nothing, or are tiles that the directory has lost.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
CRC = Requirement(
    "stt/4/blob-crc",
    "An entry holds the CRC-32C (Castagnoli) of its blob's stored bytes.",
    why="It is the only check on a blob that is fetched by range.",
)
CRC_CHECKED = Requirement(
    "stt/6/crc-checked",
    "A reader verifies a blob's CRC-32C before it decompresses the blob.",
    why="The zstd frames carry no checksum, so damage may decode to wrong values.",
    level=Level.SHOULD,
)
ZSTD_FRAME = Requirement(
    "stt/5/zstd-frame",
    "Each compressed blob or page is one whole zstd frame that needs no dictionary. It need not state its "
    "size.",
    why="A reader decompresses each one alone.",
)
BLOB_BOUNDED = Requirement(
    "stt/11/blob-bounded",
    "A reader inflates a blob to at most its entry's `uncompressed_size`, and fails if there is more, "
    "whatever the zstd header says.",
    why="A few kilobytes of zstd can inflate to gigabytes.",
    must_refuse=True,
)
BLOB_SIZE = Requirement(
    "stt/4/uncompressed-size",
    "A blob inflates to no less than its entry's `uncompressed_size`.",
    why="Readers allocate by that number, and some compare it with what they get.",
)
DEDUPLICATED = Requirement(
    "stt/5/deduplicated",
    "A writer stores identical blobs once.",
    why="A tile that does not change over time is otherwise stored, and fetched, once per bucket.",
    level=Level.SHOULD,
)
BLOB_ORDER = Requirement(
    "stt/5/blob-order",
    "Blobs are laid down in the order that `blobOrdering` names, with ties broken by the tile's address.",
    why="The order decides how many requests a view costs, and a total order makes rebuilds identical.",
    level=Level.SHOULD,
)
PACK_TARGET = Requirement(
    "stt/5/pack-target",
    "A pack is no larger than the writer's target size, 64 MiB by default, unless it holds a single blob.",
    why="CDNs do not cache objects above a size limit.",
    level=Level.SHOULD,
)
REPRODUCIBLE = Requirement(
    "stt/7/reproducible",
    "Writing the same features again, in any process, gives the same bytes.",
    why="A rebuild otherwise renames every pack, so everything is uploaded and cached anew.",
    level=Level.SHOULD,
)
ROUND_TRIP = Requirement(
    "stt/5/writes-given-features",
    "A written dataset holds the features that the writer was given, exactly or within the precision asked "
    "for.",
    why="A well-formed dataset can still hold the wrong data.",
    basis=Basis.READING,
)
COALESCE_PER_PACK = Requirement(
    "stt/6/ranges-within-pack",
    "A reader fetches each blob from its entry's pack, and joins ranges only within one pack.",
    why="Offsets restart in every pack, so a joined range returns another tile's bytes.",
)
TILES_BY_RANGE = Requirement(
    "stt/6/tiles-by-range",
    "Over HTTP, a reader fetches the ranges of the tiles that it needs, and not their whole pack.",
    why="One tile otherwise costs a download of 64 MiB or more.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
TRANSPORT_TRUST = Requirement(
    "stt/11/authenticated-origin",
    "A dataset is served over TLS, since its hashes detect damage and prove nothing about the origin.",
    why="Whoever can replace the manifest can replace everything.",
    level=Level.SHOULD,
    unobservable="Whether an origin is to be trusted is the user's judgement, not a property of the data.",
)
