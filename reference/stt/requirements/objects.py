"""Objects, packs and blobs: sections 2, 5, 6, 7, 9.2 and 11."""

from reference.requirement import Basis, Level, Requirement
from reference.stt import fixes

EXISTS = Requirement(
    "stt/2/object-exists",
    "Every object that the manifest names exists, as a plain file inside the dataset.",
    why="Its tiles cannot be read.",
    fix_data="Upload the missing object from the build's output, as a plain file. Without a copy the tiles "
    "that need it are lost: rebuild the dataset from its source.",
    fix_code="Write every object before the manifest that names it, and fail when a named object is missing.",
)
CONTENT_ADDRESS = Requirement(
    "stt/2/content-address",
    "A pack or directory is named by the first 128 bits of the BLAKE3 hash of all its bytes, magic included.",
    why="Caches keep an object for ever under its name, so other bytes under that name are never corrected.",
    fix_data="Upload the object again from the build's output, and purge it from any cache. If that copy "
    "fails too, rebuild the dataset from its source, since the bytes may have been altered.",
    fix_code="Name an object by the first 32 hex digits of the BLAKE3 hash of the finished file, with its "
    "magic.",
)
PACK_LENGTH = Requirement(
    "stt/3/pack-length",
    "A pack is as long as the manifest says, magic included.",
    why="The pack was cut short or replaced, and ranges near its end fail.",
    fix_data=fixes.RESTORE_PACK,
    fix_code="Record each pack's length from the finished file, with its 8 bytes of magic.",
)
MAGIC = Requirement(
    "stt/9.2/magic",
    "A pack starts with STTP and a directory with STTD, then a version byte of 2 or 3 and three zeros. "
    "A reader checks all eight bytes.",
    why="An object of another kind or layout would be read as this one.",
    fix_data="Upload the object again from the build's output, in binary and without compressing it. "
    "Without a sound copy, rebuild the dataset from its source.",
    fix_code="Check all eight bytes of the magic, with the tag of the right kind and the three zeros, and "
    "refuse any other.",
    must_refuse=True,
)
MAGIC_2_ACCEPTED = Requirement(
    "stt/9.2/magic-2-accepted",
    "A reader accepts magic version 2 whatever the manifest's formatVersion.",
    why="Migration leaves packs untouched, so most published datasets have it.",
    fix_code="Accept the version bytes 2 and 3 in an object's magic, without comparing them with "
    "formatVersion.",
)
MAGIC_CURRENT = Requirement(
    "stt/9.2/magic-current",
    "A writer gives new objects magic version 3. Migrated datasets keep version 2, so this only warns.",
    why="Version 2 marks packs that predate the present rules for alignment, bounds and CRS.",
    fix_data="A migrated dataset may stay as it is, and nothing is lost. Rebuilding it from its source "
    "gives it version 3 objects.",
    fix_code="Write version byte 3 in the magic of new packs and directories.",
    level=Level.SHOULD,
)
BLOB_RANGE = Requirement(
    "stt/9.2/blob-range",
    "An entry's pack id indexes `packs`, and its blob lies wholly in that pack. "
    "Offsets count from the start of the object, so the first is 8.",
    why="The reader fetches bytes that are not the tile.",
    fix_data="Upload manifest.json and the directory from the same build. If they still disagree, these "
    "tiles cannot be found: rebuild the dataset from its source.",
    fix_code="Count offsets from the start of the pack, so that the first blob is at 8, and check the pack "
    "id and the range before you fetch.",
)
BLOBS_DISJOINT = Requirement(
    "stt/5/blobs-disjoint",
    "Entries either share a blob, with the same lengths and checksum, or point at ranges that do not "
    "overlap.",
    why="At least one of two overlapping ranges is not a tile.",
    fix_data=f"At least one of these entries does not point at its tile. {fixes.REBUILD}",
    fix_code="Advance the offset by each blob's stored length, and copy the whole reference when an entry "
    "shares a blob.",
    basis=Basis.READING,
)
PACKS_FILLED = Requirement(
    "stt/5/packs-filled",
    "After its magic, a pack holds only blobs that the directory points at.",
    why="Other bytes are stored and cached for nothing, or are tiles that the directory has lost.",
    fix_data="Rebuild the dataset to drop the spare bytes. Compare the number of tiles before and after, "
    "since the directory may have lost some.",
    fix_code="Append a blob to a pack only when an entry will point at it, with no padding.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
CRC = Requirement(
    "stt/4/blob-crc",
    "An entry holds the CRC-32C (Castagnoli) of its blob's stored bytes.",
    why="It is the only check on a blob that is fetched by range.",
    fix_data=fixes.RESTORE_PACK,
    fix_code="Use CRC-32C (Castagnoli), not zlib's CRC-32, and compute it over the blob as stored, after "
    "compression.",
)
CRC_CHECKED = Requirement(
    "stt/6/crc-checked",
    "A reader verifies a blob's CRC-32C before it decompresses the blob.",
    why="The zstd frames carry no checksum, so damage may decode to wrong values.",
    fix_code="Compute the CRC-32C of each fetched blob, and refuse a mismatch before you decompress it.",
    level=Level.SHOULD,
)
ZSTD_FRAME = Requirement(
    "stt/5/zstd-frame",
    "Each compressed blob or page is one whole zstd frame that needs no dictionary. It need not state its "
    "size.",
    why="A reader decompresses each one alone.",
    fix_data="Upload the object again from the build's output. If that copy fails too, what it holds cannot "
    "be read: rebuild the dataset from its source.",
    fix_code="Compress each blob or page alone, as one finished frame with no dictionary, and decode frames "
    "that state no size.",
)
ZSTD_WINDOW = Requirement(
    "stt/5/zstd-window",
    "A reader accepts a zstd frame that declares a window of up to 128 MiB, as libzstd does.",
    why="zstd lets a decoder stop at 8 MiB, but a streaming encoder declares more at its highest levels, "
    "however small the tile.",
    fix_code="Raise the decoder's limit on the window to 128 MiB. Bound memory by uncompressed_size instead.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
BLOB_BOUNDED = Requirement(
    "stt/11/blob-bounded",
    "A reader inflates a blob to at most its entry's `uncompressed_size`, and fails if there is more, "
    "whatever the zstd header says.",
    why="A few kilobytes of zstd can inflate to gigabytes.",
    fix_data=f"Readers must refuse these tiles. {fixes.REBUILD}",
    fix_code="Limit decompression to the entry's uncompressed_size, not the size in the zstd header, and "
    "refuse if more remains.",
    must_refuse=True,
)
BLOB_SIZE = Requirement(
    "stt/4/uncompressed-size",
    "A blob inflates to no less than its entry's `uncompressed_size`.",
    why="Readers allocate by that number, and some compare it with what they get.",
    fix_data=fixes.REWRITE_DIRECTORY,
    fix_code="Record the payload's exact length, with its last pad, as uncompressed_size.",
)
DEDUPLICATED = Requirement(
    "stt/5/deduplicated",
    "A writer stores identical blobs once.",
    why="A tile that does not change over time is otherwise stored, and fetched, once per bucket.",
    fix_data=fixes.HARMLESS,
    fix_code="Look up each blob by its hash before you append it, and point at the earlier copy.",
    level=Level.SHOULD,
)
BLOB_ORDER = Requirement(
    "stt/5/blob-order",
    "Blobs are laid down in the order that `blobOrdering` names, with ties broken by the tile's address.",
    why="The order decides how many requests a view costs, and a total order makes rebuilds identical.",
    fix_data="Rebuild the dataset in the order that you want, or remove blobOrdering from manifest.json. "
    "Nothing is lost; views may only need more requests.",
    fix_code="Sort the blobs by the order that you name in blobOrdering, and break ties by the tile's "
    "address.",
    level=Level.SHOULD,
)
PACK_TARGET = Requirement(
    "stt/5/pack-target",
    "A pack is no larger than the writer's target size, 64 MiB by default, unless it holds a single blob.",
    why="CDNs do not cache objects above a size limit.",
    fix_data="Rebuild with smaller packs; for stt-build, lower --pack-size. Nothing is lost.",
    fix_code="Start a new pack before a blob would take the present one past the target size.",
    level=Level.SHOULD,
)
REPRODUCIBLE = Requirement(
    "stt/7/reproducible",
    "Writing the same features again, in any process, gives the same bytes.",
    why="A rebuild otherwise renames every pack, so everything is uploaded and cached anew.",
    fix_code="Remove whatever varies between runs from the output: clock times, the order of hash maps and "
    "the order in which threads finish.",
    level=Level.SHOULD,
)
ROUND_TRIP = Requirement(
    "stt/5/writes-given-features",
    "A written dataset holds the features that the writer was given, exactly or within the precision asked "
    "for.",
    why="A well-formed dataset can still hold the wrong data.",
    fix_code="Follow the feature that the message names from input to tile, and look for a dropped row, a "
    "narrowed type or columns that were sorted apart.",
    basis=Basis.READING,
)
UNFIT_REFUSED = Requirement(
    "stt/5/refuses-unfit-tiles",
    "A writer refuses tiles that no valid dataset can hold, such as two of one address or a row that ends "
    "before it starts.",
    why="The build succeeds, and its dataset is invalid or holds something other than what was given.",
    fix_code="Check every tile, layer and row before you write. The case's name says what is wrong with it.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
COALESCE_PER_PACK = Requirement(
    "stt/6/ranges-within-pack",
    "A reader fetches each blob from its entry's pack, and joins ranges only within one pack.",
    why="Offsets restart in every pack, so a joined range returns another tile's bytes.",
    fix_code="Group the wanted blobs by pack before you join neighbouring ranges.",
)
TILES_BY_RANGE = Requirement(
    "stt/6/tiles-by-range",
    "Over HTTP, a reader fetches the ranges of the tiles that it needs, and not their whole pack.",
    why="One tile otherwise costs a download of 64 MiB or more.",
    fix_code="Send a Range header with the blob's offset and length when you fetch a tile.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
ANY_HOST = Requirement(
    "stt/6/any-static-host",
    "Over HTTP, a reader's result does not depend on how the host frames, compresses or times its replies.",
    why="The reader works against a local server, and fails behind a CDN.",
    fix_code="Read each body to its end, match replies to their requests, and do not take Content-Length "
    "for the size of the decoded manifest.",
    basis=Basis.READING,
)
TRANSPORT_TRUST = Requirement(
    "stt/11/authenticated-origin",
    "A dataset is served over TLS, since its hashes detect damage and prove nothing about the origin.",
    why="Whoever can replace the manifest can replace everything.",
    level=Level.SHOULD,
    unobservable="Whether an origin is to be trusted is the user's judgement, not a property of the data.",
)
