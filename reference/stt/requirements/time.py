"""The time model page."""

from reference.requirement import Level, Requirement
from reference.stt import fixes

NON_NEGATIVE = Requirement(
    "stt/time/non-negative",
    "Times are Unix milliseconds in UTC, from 0 to the largest signed 64-bit integer.",
    why="The metadata holds times unsigned, so earlier ones wrap.",
    fix_data="Check the unit and the epoch of the source's times, drop or shift those before 1970, and "
    "rebuild the dataset. The format cannot hold them.",
    fix_code="Keep times as 64-bit Unix milliseconds, and refuse a feature from before 1970.",
)
INTERVAL = Requirement(
    "stt/time/end-not-before-start",
    "A feature is valid from its start to its end, both included, and does not end before it starts.",
    why="No time window shows such a feature.",
    fix_data="Correct the end times in the source, and rebuild the dataset. Until then these features are "
    "never shown.",
    fix_code="Reject a feature that ends before it starts, and count both of its ends as included.",
)
BUCKET_WIDTH = Requirement(
    "stt/time/bucket-width",
    "`temporal_bucket_ms` is greater than 0.",
    why="Readers divide by it.",
    fix_data="Set metadata.temporal_bucket_ms to the width that the tiles were built with. "
    f"{fixes.MANIFEST_ONLY}",
    fix_code="Refuse a bucket width of 0 or less.",
)
BUCKET_ALIGNED = Requirement(
    "stt/time/bucket-aligned",
    "An entry's `time_start` is a multiple of its bucket width, counted from the epoch. Adaptive builds are "
    "exempt, and a dataset that may be one only warns.",
    why="Clients compute a tile's address from the time.",
    fix_data="Correct metadata.temporal_bucket_ms if it misstates the width. Otherwise rebuild the dataset, "
    "unless the build is adaptive. No features are lost.",
    fix_code="Round time_start down to a multiple of the bucket width, counted from 1970 and not from the "
    "first feature.",
)
BUCKET_ASSIGNMENT = Requirement(
    "stt/time/bucket-assignment",
    "A feature is stored in the bucket that holds its start time, and in no other that it overlaps.",
    why="It is drawn twice, or missed by a client that fetches the bucket where it starts.",
    fix_data=f"The features are still stored, but clients miss them or draw them twice. {fixes.REBUILD}",
    fix_code="Put each feature only in the bucket of its start time, however long it lasts.",
)
RANGE_CONTAINS = Requirement(
    "stt/time/range-contains-tiles",
    "`metadata.time_range` runs forward and contains every entry's span.",
    why="A player's timeline never reaches the tiles outside it.",
    fix_data="Widen metadata.time_range to hold every tile's span, with its start first. "
    f"{fixes.MANIFEST_ONLY}",
    fix_code="Compute time_range from the least time_start and the greatest time_end of all entries.",
)
RANGE_START = Requirement(
    "stt/time/range-start-aligned",
    "`metadata.time_range.start` is a multiple of the coarsest bucket width, unless the build is adaptive.",
    why="A client that steps through buckets from there misses every tile address.",
    fix_data="Round metadata.time_range.start down to a multiple of the coarsest bucket width. "
    f"{fixes.MANIFEST_ONLY}",
    fix_code="Round time_range.start down to a multiple of the coarsest bucket width.",
    level=Level.SHOULD,
)
ADAPTIVE_BOUNDARIES = Requirement(
    "stt/time/adaptive-boundaries",
    "`adaptiveBoundaries`, if present, is a non-empty ascending list of integer times.",
    why="Clients search it by bisection.",
    fix_data="Restore adaptiveBoundaries from the build's own manifest, or remove it if the build is not "
    f"adaptive. {fixes.MANIFEST_ONLY}",
    fix_code="Write adaptiveBoundaries as ascending integers, or leave it out when there are none.",
)
TIME_END = Requirement(
    "stt/time/time-end-tight",
    "An entry's `time_end` is the latest end of any feature in the tile, not the end of the bucket.",
    why="If it is early, long-lived features vanish. If it is late, tiles are fetched for nothing.",
    fix_data=fixes.REWRITE_DIRECTORY,
    fix_code="Write the greatest end time of the tile's features as time_end.",
)
COVER = Requirement(
    "stt/time/cover-bounds-features",
    "An entry's `cover_t_min` is no later than any feature's start, and no later than `time_end`.",
    why="Windows that end before the bound skip the tile, although it has features for them.",
    fix_data=fixes.REWRITE_DIRECTORY,
    fix_code="Write the least start time over all of the tile's layers as cover_t_min.",
)
COVER_TIGHT = Requirement(
    "stt/time/cover-tight",
    "An entry's `cover_t_min` is no earlier than the earliest feature's start.",
    why="The tile is fetched for windows in which it shows nothing.",
    fix_data=fixes.HARMLESS,
    fix_code="Take cover_t_min from the tile's features, not from the start of its bucket.",
    level=Level.SHOULD,
)
WINDOW = Requirement(
    "stt/time/window-rule",
    "For the window from a to b, a reader keeps exactly the tiles whose `time_end` is at least a and whose "
    "`cover_t_min`, or else `time_start`, is at most b.",
    why="Going by the bucket alone loses features that outlive it.",
    fix_code="Keep a tile when time_end >= a and its lower bound <= b, where that bound is cover_t_min if "
    "it has one. Do not filter by bucket.",
)
LOD_LEVELS = Requirement(
    "stt/time/lod-levels",
    "Temporal LOD widths are multiples of the base width, greater than it, and strictly ascending.",
    why="A coarse bucket must be a whole number of base buckets.",
    fix_data="Sort metadata.temporal_lod if it is only out of order. Otherwise rebuild with widths that are "
    "multiples of the base width. The base tiles are not affected.",
    fix_code="Sort the LOD widths, and refuse one that is repeated or is not a greater multiple of the base "
    "width.",
)
LOD_CONTRACT = Requirement(
    "stt/time/lod-contract",
    'An LOD level is a "union", with no method, or "reduced", with the method "m4" or "minmaxlttb".',
    why="A reader must know whether a coarse tile holds every feature.",
    fix_data="Correct the level's contract and method in metadata.temporal_lod to say how it was built. "
    f"{fixes.MANIFEST_ONLY}",
    fix_code='Write a level as "union" with no method, or as "reduced" with "m4" or "minmaxlttb".',
)
LOD_UNION = Requirement(
    "stt/time/lod-union",
    "A union level has a tile over every base tile up to its deepest zoom, which holds exactly the features "
    "of the base tiles that it spans.",
    why="Features appear and vanish when a client changes tier.",
    fix_data="Rebuild the dataset with a corrected writer, or without this level. Until then, read the base "
    "tier.",
    fix_code="Build each union tile from all features of the base tiles that it spans, and drop none to "
    "meet a size budget.",
)
TIER = Requirement(
    "stt/time/tier",
    "An entry's bucket width names its tier: absent or the base width for the base, otherwise a declared "
    "level that reaches the entry's zoom. A query answers from one tier.",
    why="Mixing tiers draws every feature twice, and an undeclared tier is never asked for.",
    fix_data="Declare the level, with its deepest zoom, in metadata.temporal_lod, or rebuild without these "
    "tiles. The base tiles are not affected.",
    fix_code="Mark each LOD entry with its level's bucket width, and answer a query from the entries of one "
    "width only.",
)
LOD_CHOICE = Requirement(
    "stt/time/lod-choice",
    "A reader that is asked to use LOD takes the coarsest level whose `max_zoom_level` reaches the zoom, "
    "or else the base.",
    why="A finer tier costs many more requests for the same view.",
    fix_code="Among the levels whose max_zoom_level is at least the zoom, take the widest, and otherwise "
    "the base.",
    level=Level.SHOULD,
)
LOD_UNKNOWN = Requirement(
    "stt/time/lod-unknown-contract",
    "A reader never substitutes a level whose contract or method it does not know.",
    why="It would show a thinned tier as if it were complete.",
    fix_code="Leave a level out of the choice when you do not know its contract or its method.",
)
