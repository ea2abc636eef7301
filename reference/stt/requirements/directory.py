"""The directory codec and its paged container: sections 4, 4.1, 6, 11 and 12."""

from reference.requirement import Basis, Level, Requirement
from reference.stt import fixes

HILBERT = Requirement(
    "stt/4/hilbert-key",
    "An entry's key is the index of its (x, y) on the classic Hilbert curve of its own zoom, with no axis "
    "flipped.",
    why="Entries are sorted and paged by the stored key, and decoders do not recompute it.",
    fix_data=fixes.REWRITE_DIRECTORY,
    fix_code="Compute the key with the classic xy2d algorithm, on a grid of side 2^zoom, in 64 bits and "
    "with y as it is.",
)
TILE_IN_GRID = Requirement(
    "stt/4/tile-in-grid",
    "An entry's zoom is at most 31, and its x and y are below 2 to the power of the zoom.",
    why="A tile outside the grid is nowhere on the map.",
    fix_data=f"These tiles have no place on the map. {fixes.REBUILD}",
    fix_code="Clamp x and y to 2^zoom - 1, at longitude 180 and at the poles too, and refuse a zoom above "
    "31.",
)
CODEC = Requirement(
    "stt/4/codec",
    "A directory is a version byte, two counts, the entries one after another as deltas, the runs, "
    "and an optional covering section. One list of entries has one encoding.",
    why="The bytes are hashed into the directory's name, and every reader must get the same entries from "
    "them.",
    fix_code="Compare your bytes with the expected ones field by field, in the order of section 4. Look at "
    "the first that differs, and at what its delta counts from.",
)
CODEC_VERSION = Requirement(
    "stt/4/version-byte",
    "A directory or leaf starts with the codec version that the manifest declares.",
    why="Versions 5 and 6 differ by one field per entry, so the wrong one shifts every later value.",
    fix_data="Upload manifest.json and the directory from the same build. If they still disagree, rebuild "
    "the dataset. The packs are not affected.",
    fix_code="Write the manifest's directoryVersion as the first byte of the directory and of each leaf, "
    "and check it on reading.",
)
VARINT = Requirement(
    "stt/4/varint",
    "Integers are LEB128 of at most 64 bits. Signed ones are zig-zag coded, and deltas wrap at 64 bits.",
    why="Arithmetic in floats or in 32 bits corrupts times and keys.",
    fix_data=fixes.RESTORE_DIRECTORY,
    fix_code="Do varint, zig-zag and delta arithmetic in wrapping 64-bit integers, and refuse a varint that "
    "needs more bits.",
)
VARINT_MINIMAL = Requirement(
    "stt/4/varint-minimal",
    "A varint takes the fewest bytes that hold its value.",
    why="Padded varints give the same entries another content address.",
    fix_data=fixes.HARMLESS,
    fix_code="End a varint as soon as the rest of its value is zero.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
TRUNCATED = Requirement(
    "stt/4/truncated",
    "The buffer holds all the entries, runs and covering values that its counts promise. A decoder refuses "
    "one that ends early.",
    why="A cut directory would lose tiles silently.",
    fix_data=fixes.RESTORE_DIRECTORY,
    fix_code="Check for the end of the buffer at every read, and refuse in place of returning the entries "
    "so far.",
    must_refuse=True,
)
RUN_LENGTHS_SUM = Requirement(
    "stt/4/run-lengths-sum",
    "The run lengths add up to the number of entries. A decoder refuses any other sum.",
    why="Entries would be left without a blob, or given another tile's.",
    fix_data=fixes.RESTORE_DIRECTORY,
    fix_code="Add up the run lengths as you decode, and refuse a total above or below the number of entries.",
    must_refuse=True,
)
RUNS_MAXIMAL = Requirement(
    "stt/4/runs-maximal",
    "A run is a longest stretch of neighbouring entries with the same pack, offset, lengths and checksum: "
    "none is empty, and no two neighbours could be joined.",
    why="Split runs give the same entries other bytes and another content address.",
    fix_data=fixes.HARMLESS,
    fix_code="Extend a run while the pack, offset, both lengths and checksum stay the same, and start a new "
    "one only when one changes.",
)
FLAGS = Requirement(
    "stt/4/flags",
    "`bucket_present` and `offset_flag` are 0 or 1.",
    why="Decoders disagree on whether a value follows any other flag.",
    fix_data=fixes.RESTORE_DIRECTORY,
    fix_code="Write bucket_present and offset_flag as 0 or 1 only.",
)
OFFSET_CONTIGUITY = Requirement(
    "stt/4/offset-contiguity",
    "A run stores its offset exactly when it differs from the end of the previous run's blob. "
    "That expected offset is 0 at the start and whenever the pack changes.",
    why="A codec that tracks it otherwise reads each following blob from the wrong place.",
    fix_data=fixes.REWRITE_DIRECTORY,
    fix_code="Keep the expected offset as the end of the previous run's blob, reset it to 0 when the pack "
    "changes, and store only an offset that differs.",
)
ORDER = Requirement(
    "stt/4/entry-order",
    "Entries are sorted by zoom, Hilbert key, start time and variant, and then by bucket width.",
    why="Readers may search the directory by bisection, and rebuilds must give the same bytes.",
    fix_data=fixes.REWRITE_DIRECTORY,
    fix_code="Sort the entries by zoom, Hilbert key, start time, variant and bucket width before you encode "
    "them.",
)
COVERING = Requirement(
    "stt/4/covering-section",
    "The covering section has tag 1 and a signed value for every entry. It is written only if all entries "
    "have a bound, and nothing follows it.",
    why="Its bounds decide which tiles a time window keeps.",
    fix_data=fixes.REWRITE_DIRECTORY,
    fix_code="After the runs, write tag 1 and a signed value for every entry, but only if all entries have "
    "a bound.",
)
UNKNOWN_SECTION = Requirement(
    "stt/9.1/unknown-directory-section",
    "A decoder stops, without an error, at a trailing section whose tag it does not know.",
    why="A new trailing section does not change the codec version.",
    fix_code="When a tag after the runs is not one that you know, stop and return the entries.",
)
FIELD_RANGE = Requirement(
    "stt/12/field-ranges",
    "A zoom fits 8 bits. x, y, feature count, variant, pack id and both blob lengths fit 32 bits; "
    "a writer fails rather than wrap one.",
    why="Readers that hold them in 32 bits would see other values.",
    fix_data="Readers see other values than were meant. Rebuild the dataset from its source with zooms and "
    "tile sizes that fit.",
    fix_code="Use checked conversions for these fields, and fail when a value does not fit.",
)
LENGTH = Requirement(
    "stt/6/directory-length",
    "The directory object is as long as `directory.length` says. A reader that loads it whole checks that "
    "first.",
    why="A cut or replaced download would be decoded as if it were whole.",
    fix_data=fixes.RESTORE_DIRECTORY,
    fix_code="Compare the fetched directory's length with directory.length, magic included, and refuse a "
    "difference.",
    must_refuse=True,
)
BOUNDED = Requirement(
    "stt/11/directory-bounded",
    "A reader stops inflating a directory, root or leaf that outgrows what its declared counts could need.",
    why="A few kilobytes of zstd can inflate to gigabytes.",
    fix_data=fixes.RESTORE_DIRECTORY,
    fix_code="Decompress a directory or page as a stream, and refuse as soon as it outgrows what its "
    "declared counts allow.",
    must_refuse=True,
)
COUNTS_CAPPED = Requirement(
    "stt/11/counts-capped",
    "A reader checks entry, run and page counts for sense before it allocates by them.",
    why="A forged count exhausts memory.",
    fix_code="Compare each count with the bytes that remain before you allocate by it.",
    level=Level.SHOULD,
)
SURVIVES = Requirement(
    "stt/11/survives-bad-input",
    "A decoder answers arbitrary bytes with a value or a refusal, never with a crash or a hang.",
    why="Manifests, directories and blobs all come from an origin that may be hostile.",
    fix_code="Check bounds and overflow on this input's path through the decoder, and return an error in "
    "place of a panic or an endless loop.",
    level=Level.SHOULD,
)
COMPRESSED = Requirement(
    "stt/7/directory-compressed",
    "A writer compresses the directory.",
    why="Every cold start waits for it, and CDNs do not compress it on the way.",
    fix_data="Rebuild the dataset with a compressed directory. Nothing is lost; it only opens more slowly.",
    fix_code='Compress the directory with zstd, and set directory.encoding to "zstd".',
    level=Level.SHOULD,
)
PAGED_WHEN_LARGE = Requirement(
    "stt/4.1/paged-when-large",
    "A writer pages a large directory. We call it large above 256 KiB, where readers stop loading it whole.",
    why="A single directory must be fetched in full before the first tile.",
    fix_data="Rebuild with a paged directory; for stt-build, leave out --single-directory. Nothing is lost.",
    fix_code="Write the paged layout when the directory would exceed 256 KiB.",
    level=Level.SHOULD,
)

ROOT = Requirement(
    "stt/4.1/root-layout",
    "A root page is a 12-byte header and one 52-byte descriptor per leaf, little-endian, and nothing more.",
    why="The table has no framing, so a wrong length shifts every bound.",
    fix_data=fixes.RESTORE_DIRECTORY,
    fix_code="Write and read a 12-byte header and 52 bytes for each leaf, little-endian and without struct "
    "padding.",
)
ROOT_VERSION = Requirement(
    "stt/4.1/root-version",
    "A root page has version 1.",
    why="Another version may lay its descriptors out differently.",
    fix_data=fixes.RESTORE_DIRECTORY,
    fix_code="Write 1 as the root page's first byte, and do not read a root of another version.",
)
ROOT_RESERVED = Requirement(
    "stt/4.1/root-reserved",
    "The reserved fields of the root's header and descriptors are zero.",
    why="Upstream's reader refuses anything else.",
    fix_data=fixes.REWRITE_DIRECTORY,
    fix_code="Write zeros in the reserved fields of the root's header and descriptors.",
)
DESCRIPTOR_KIND = Requirement(
    "stt/4.1/descriptor-kind",
    "A reader refuses a root whose descriptor kind it does not implement. Only kind 0 is defined; "
    "a writer of another must declare a capability for it.",
    why="The kind fixes the descriptor's width, so a guess prunes by garbage.",
    fix_data="Rebuild the dataset with descriptors of kind 0, or use a reader that knows this kind. The "
    "packs are not affected.",
    fix_code="Check the descriptor kind, the root's second byte, and refuse any but 0 before you read a "
    "descriptor.",
    must_refuse=True,
)
ROOT_MATCHES_MANIFEST = Requirement(
    "stt/4.1/root-matches-manifest",
    "The root's page count and nominal page size are the manifest's `pageCount` and `pageEntries`.",
    why="Readers take these numbers from either place.",
    fix_data="Upload manifest.json from the build that made this directory, or set pageCount and "
    "pageEntries to the root's values. Nothing is lost.",
    fix_code="Write pageCount and pageEntries from the same values as the root's header.",
)
PAGE_HASHES_PRESENT = Requirement(
    "stt/4.1/page-hashes-present",
    "A paged directory has a `rootHash`, and one item in `pageHashes` for each page. A reader refuses it "
    "otherwise.",
    why="The object's name cannot vouch for a part of it.",
    fix_data=fixes.RESTORE_MANIFEST,
    fix_code="Write rootHash and a hash for each page, and refuse a paged directory whose manifest lacks "
    "any of them.",
    must_refuse=True,
)
PAGE_HASH = Requirement(
    "stt/4.1/page-hash",
    "The stored bytes of the root and of each leaf have the hash in the manifest. "
    "A reader that fetches one by range checks it before decompressing.",
    why="A damaged or altered page sends the reader to the wrong blobs.",
    fix_data=fixes.RESTORE_DIRECTORY,
    fix_code="Hash the root and each leaf as stored, and compare with the manifest before you decompress "
    "them.",
    must_refuse=True,
)
LEAF_RANGE = Requirement(
    "stt/4.1/leaf-range",
    "The root and every leaf lie inside the object. A leaf starts at 8 + `rootLength` + its relative offset.",
    why="The reader fetches other bytes than the page.",
    fix_data="Upload manifest.json and the directory from the same build. If they still disagree, rebuild "
    "the dataset. The packs are not affected.",
    fix_code="Find a leaf at 8 + rootLength + its relative offset, and check that it ends inside the object.",
)
LEAVES_CONTIGUOUS = Requirement(
    "stt/4.1/leaves-contiguous",
    "The leaves follow the root in order, back to back, and end where the object ends.",
    why="Bytes between pages are covered by no page hash.",
    fix_data=fixes.REWRITE_DIRECTORY,
    fix_code="Write the leaves straight after the root, in order, with no padding between or after them.",
)
LEAF_COUNT = Requirement(
    "stt/4.1/leaf-entry-count",
    "A leaf holds as many entries as its descriptor says.",
    why="Readers bound decompression by that count.",
    fix_data=fixes.REWRITE_DIRECTORY,
    fix_code="Give each descriptor its own leaf's number of entries; the last leaf is often short.",
)
DESCRIPTOR_COVERS = Requirement(
    "stt/4.1/descriptor-covers",
    "A descriptor's zoom range, box and time span cover every entry of its leaf.",
    why="A query skips the leaf and loses tiles that match.",
    fix_data=fixes.REWRITE_DIRECTORY,
    fix_code="Compute a descriptor over all entries of its leaf, round its box outward, and start its span "
    "at the least covering bound.",
)
PAGE_ORDER = Requirement(
    "stt/4.1/page-order",
    "Zoom, Hilbert key and start time never fall from the end of one leaf to the start of the next.",
    why="Leaves are slices of one sorted directory.",
    fix_data=fixes.REWRITE_DIRECTORY,
    fix_code="Sort all the entries once, and then cut them into leaves.",
)
COVERING_UNIFORM = Requirement(
    "stt/4.1/covering-uniform",
    "Either every leaf has a covering section or none has.",
    why="A paged directory must decode to the same entries as a single one.",
    fix_data=fixes.REWRITE_DIRECTORY,
    fix_code="Decide once, for the whole directory, whether the leaves have covering sections.",
)
PAGE_PRUNING = Requirement(
    "stt/4.1/page-pruning",
    "A query returns every matching tile of a paged directory: a leaf is skipped only if its zoom range, "
    "box or time span misses the query.",
    why="Tiles vanish from some views and not from others.",
    fix_code="Test every leaf's descriptor, count touching bounds as a match, and skip a leaf only when its "
    "zooms, box or times miss the query.",
)
ONLY_NEEDED_PAGES = Requirement(
    "stt/6/only-needed-pages",
    "On a large paged directory, a reader fetches the root and only the leaves that a query can match.",
    why="Otherwise a cold start costs the whole directory, which paging exists to avoid.",
    fix_code="Fetch the root by range, test its descriptors against the query, and fetch only the leaves "
    "that pass.",
    level=Level.SHOULD,
)
