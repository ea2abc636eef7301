"""The time model page."""

from reference.requirement import Level, Requirement

NON_NEGATIVE = Requirement(
    "stt/time/non-negative",
    "Times are Unix milliseconds in UTC, from 0 to the largest signed 64-bit integer.",
    why="The metadata holds times unsigned, so earlier ones wrap.",
)
INTERVAL = Requirement(
    "stt/time/end-not-before-start",
    "A feature is valid from its start to its end, both included, and does not end before it starts.",
    why="No time window shows such a feature.",
)
BUCKET_WIDTH = Requirement(
    "stt/time/bucket-width",
    "`temporal_bucket_ms` is greater than 0.",
    why="Readers divide by it.",
)
BUCKET_ALIGNED = Requirement(
    "stt/time/bucket-aligned",
    "An entry's `time_start` is a multiple of its bucket width, counted from the epoch. Adaptive builds are "
    "exempt, and a dataset that may be one only warns.",
    why="Clients compute a tile's address from the time.",
)
BUCKET_ASSIGNMENT = Requirement(
    "stt/time/bucket-assignment",
    "A feature is stored in the bucket that holds its start time, and in no other that it overlaps.",
    why="It is drawn twice, or missed by a client that fetches the bucket where it starts.",
)
RANGE_CONTAINS = Requirement(
    "stt/time/range-contains-tiles",
    "`metadata.time_range` runs forward and contains every entry's span.",
    why="A player's timeline never reaches the tiles outside it.",
)
RANGE_START = Requirement(
    "stt/time/range-start-aligned",
    "`metadata.time_range.start` is a multiple of the coarsest bucket width, unless the build is adaptive.",
    why="A client that steps through buckets from there misses every tile address.",
    level=Level.SHOULD,
)
ADAPTIVE_BOUNDARIES = Requirement(
    "stt/time/adaptive-boundaries",
    "`adaptiveBoundaries`, if present, is a non-empty ascending list of integer times.",
    why="Clients search it by bisection.",
)
TIME_END = Requirement(
    "stt/time/time-end-tight",
    "An entry's `time_end` is the latest end of any feature in the tile, not the end of the bucket.",
    why="If it is early, long-lived features vanish. If it is late, tiles are fetched for nothing.",
)
COVER = Requirement(
    "stt/time/cover-bounds-features",
    "An entry's `cover_t_min` is no later than any feature's start, and no later than `time_end`.",
    why="Windows that end before the bound skip the tile, although it has features for them.",
)
COVER_TIGHT = Requirement(
    "stt/time/cover-tight",
    "An entry's `cover_t_min` is no earlier than the earliest feature's start.",
    why="The tile is fetched for windows in which it shows nothing.",
    level=Level.SHOULD,
)
WINDOW = Requirement(
    "stt/time/window-rule",
    "For the window from a to b, a reader keeps exactly the tiles whose `time_end` is at least a and whose "
    "`cover_t_min`, or else `time_start`, is at most b.",
    why="Going by the bucket alone loses features that outlive it.",
)
LOD_LEVELS = Requirement(
    "stt/time/lod-levels",
    "Temporal LOD widths are multiples of the base width, greater than it, and strictly ascending.",
    why="A coarse bucket must be a whole number of base buckets.",
)
LOD_CONTRACT = Requirement(
    "stt/time/lod-contract",
    'An LOD level is a "union", with no method, or "reduced", with the method "m4" or "minmaxlttb".',
    why="A reader must know whether a coarse tile holds every feature.",
)
LOD_UNION = Requirement(
    "stt/time/lod-union",
    "A union level has a tile over every base tile up to its deepest zoom, which holds exactly the features "
    "of the base tiles that it spans.",
    why="Features appear and vanish when a client changes tier.",
)
TIER = Requirement(
    "stt/time/tier",
    "An entry's bucket width names its tier: absent or the base width for the base, otherwise a declared "
    "level that reaches the entry's zoom. A query answers from one tier.",
    why="Mixing tiers draws every feature twice, and an undeclared tier is never asked for.",
)
LOD_CHOICE = Requirement(
    "stt/time/lod-choice",
    "A reader that is asked to use LOD takes the coarsest level whose `max_zoom_level` reaches the zoom, "
    "or else the base.",
    why="A finer tier costs many more requests for the same view.",
    level=Level.SHOULD,
)
LOD_UNKNOWN = Requirement(
    "stt/time/lod-unknown-contract",
    "A reader never substitutes a level whose contract or method it does not know.",
    why="It would show a thinned tier as if it were complete.",
)
