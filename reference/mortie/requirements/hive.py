"""The morton-hive layout (§6): manifest, tree, names and windows."""

from reference.requirement import Basis, Level, Requirement

MANIFEST = Requirement(
    "mortie/6.1/manifest",
    "A product root holds morton_hive.json, a JSON object.",
    why="It is every reader's starting point; without it no leaf can be found.",
    must_refuse=True,
)
VERSION = Requirement(
    "mortie/6/version",
    "The manifest's spec is morton-hive/1, /2 or /3, and it alone decides how names are read.",
    why="One name means different things in different versions, so a guess misreads the store.",
    must_refuse=True,
)
ORDERS = Requirement(
    "mortie/6.1/manifest-orders",
    "The manifest has the integers shard_order and cell_order, with 0 <= shard_order <= cell_order <= 29.",
    why="Readers compute leaf paths and the cells of a leaf from them.",
    basis=Basis.CONVENTION,
)
GROUPING_VALUE = Requirement(
    "mortie/6.1/grouping-value",
    "path_grouping is a whole number from 1 up, and 1 when it is absent.",
    why="No path can be computed from any other value.",
    basis=Basis.READING,
    must_refuse=True,
)
WRITTEN_LAYOUT = Requirement(
    "mortie/6.1/written-layout",
    "A writer's manifest declares the version, orders, path_grouping and windows that it was asked for.",
    why="Readers compute every path and window from the manifest, and would find other data or none.",
    basis=Basis.READING,
)
WRITTEN_DATA = Requirement(
    "mortie/6.1/written-data",
    "A writer commits a leaf for each shard and window that has observations, with each value at its cell.",
    why="The store is valid, but has lost data or shows it in the wrong place.",
    basis=Basis.READING,
)
DIGIT_PATH = Requirement(
    "mortie/6.1/digit-path",
    "A shard's folder is its sign and base digit, then its order digits, path_grouping of them to a level.",
    why="Readers compute paths without listing, and find nothing in any other place.",
)
GROUPING_REMAINDER = Requirement(
    "mortie/6.1/grouping-remainder",
    "The base component stands alone, and only the last digit component may be shorter than path_grouping.",
    why="Any other split puts the leaf where no reader looks for it.",
)
NODE_INVARIANT = Requirement(
    "mortie/6.1/node-invariant",
    "A node holds digit folders, *.zarr folders and the declared sidecars, and nothing else.",
    why="Walkers classify children by name, so data under another name is never read.",
)
ZAGG_SIDECAR = Requirement(
    "mortie/6.1/undeclared-sidecar",
    "A node holds no sidecar that the text does not declare. zagg's own (input lists, roll-ups, overview and "
    "column stats, Icechunk references) break this rule, but harmlessly.",
    why="Known readers ignore these files; one that enforces the closed set of names refuses the store.",
    level=Level.SHOULD,
)
SYSTEM_FILE = Requirement(
    "mortie/6.1/system-file",
    "A node holds no file left by an operating system, such as .DS_Store or Thumbs.db.",
    why="It is not data, but a reader that enforces the closed set of names refuses the store.",
    level=Level.SHOULD,
)
ROOT_EXTRA = Requirement(
    "mortie/6.1/root-extra",
    "The node invariant starts below the product root, so the root may hold other names.",
    why="Readers of the layout ignore them.",
    level=Level.MAY,
    basis=Basis.READING,
)
STRAY_DATA = Requirement(
    "mortie/6.1/stray-data",
    "A root's other folders hold no manifest and no stamped leaf.",
    why="No reader looks there, so unless that data is a spare copy it is missing from every query.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
TERMINATION = Requirement(
    "mortie/6.1/termination",
    "A walk descends wherever a node has digit children, past any leaf, and ends where it has none.",
    why="A walk that stops at the first leaf or at a fixed depth misses finer shards.",
)
MIXED_ORDERS = Requirement(
    "mortie/6.1/mixed-orders",
    "The text allows leaves at any order, but known writers put all of them at the manifest's shard_order.",
    why="A root MOC cannot list a leaf of another order, so readers that use it never see the leaf.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
COMMIT_STAMP = Requirement(
    "mortie/6.1/commit-stamp",
    "A *.zarr folder is data only if its root metadata carries the commit stamp.",
    why="An unstamped leaf was never finished, so reading it gives partial data.",
)
SIDECAR_ORPHAN = Requirement(
    "mortie/6.1/orphan-sidecar",
    "A sidecar lies beside the stamped leaf, overview or column that it describes.",
    why="Either that data was lost after it was written, or the sidecar is left over and totals are wrong.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
SIDECAR_AGREES = Requirement(
    "mortie/6.1/sidecar-agrees",
    "A sidecar is a JSON object. Any window, cells_with_data and content_hashes in it are the leaf's.",
    why="The record is of other data than the leaf holds, so totals and decisions to rebuild are wrong.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
STORED_KEY = Requirement(
    "mortie/6.1/stored-shard-key",
    "Wherever a stamp, a sidecar or a roll-up has a shard_key, it names the shard that is described.",
    why="A word that has been through a 64-bit float, as in JavaScript or pandas, names another cell.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
SAME_ARRAYS = Requirement(
    "mortie/6.1/same-arrays",
    "A product's source leaves have arrays of the same names and types, apart from morton.",
    why="Opening the leaves together fails, or a field is missing for part of the map.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
SAME_RECIPE = Requirement(
    "mortie/6.1/same-recipe",
    "The semantic_hash of each source leaf is the manifest's, or else that of the other leaves.",
    why="Values that were aggregated in different ways are read as one dataset.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
DEBRIS = Requirement(
    "mortie/6.1/debris",
    "A *.zarr folder without a stamp is debris: allowed, ignored and safe to overwrite.",
    why="Readers skip it, so whatever it was meant to hold is not in the store.",
    level=Level.MAY,
)
STAMP_LAST = Requirement(
    "mortie/6.1/stamp-written-last",
    "A writer finalises a leaf's root metadata, with the stamp, after everything else in the leaf.",
    why="A reader would trust a leaf that is still being written.",
    unobservable="A finished store does not show the order of its writes. What an early stamp leaves "
    "behind, a missing bitmap or array, has rules of its own.",
)
STAMP_COMPLETE = Requirement(
    "mortie/6.1/stamp-complete",
    "A stamp does not say that its leaf is incomplete.",
    why="Readers take any stamp for a commit, so they serve the unfinished data.",
    basis=Basis.CONVENTION,
)
STAMP_FIELDS = Requirement(
    "mortie/6.1/stamp-fields",
    "A stamp has spec, complete, cells_with_data, granule_count and written_at, and in a windowed store "
    "window, each with a value that fits the store.",
    why="Tools that plan reads or rebuild summaries from stamps fail or miscount.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
CURRENT_VERSION = Requirement(
    "mortie/6.1/current-version",
    "A stamp's current names a stamped run-* group inside the leaf.",
    why="The leaf's arrays and bitmap are looked for there and nowhere else.",
    basis=Basis.CONVENTION,
)
VERSION_STAMP = Requirement(
    "mortie/6.1/version-stamp",
    "A versioned leaf's root stamp is a copy of its current version's, plus current.",
    why="Readers get different answers according to which of the two they consult.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
OVERVIEW_ROLE = Requirement(
    "mortie/6.1/overview-role",
    "An overview carries role: overview and a source leaf does not. Depth in the tree never implies a role.",
    why="An overview read as source counts its data twice, and a source read as an overview is left out.",
)
ANCESTOR_COLUMN = Requirement(
    "mortie/6.1/ancestor-column",
    "A derived zarr at an ancestor node has role: overview. zagg's staged sweeps put columns there.",
    why="A reader that knows only the text takes such a column for source data.",
    level=Level.SHOULD,
)
SUMMARY_PLACE = Requirement(
    "mortie/6.1/overview-place",
    "An overview is named {window}.zarr or all.zarr, a column has .pyramid before .zarr, and the node and "
    "window in the provenance of either are those of its path.",
    why="Readers look for summaries by these names, and would miss one or show it in the wrong place.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
BARE_LEAF_NAME = Requirement(
    "mortie/6.2/leaf-name",
    "In morton-hive/1 a leaf is named {id}.zarr.",
    why="Readers compute the name, and never open a leaf with another.",
)
LEAF_PATH = Requirement(
    "mortie/6.2/leaf-path",
    "The id in a leaf's name is the id that its digit path spells.",
    why="Readers look for the leaf in its own folder, and silently leave out its cells.",
)
TEMPORAL_BLOCK = Requirement(
    "mortie/6.3/temporal-block",
    "A morton-hive/2 manifest has a temporal block. With windows, it declares the schedule, the membership "
    "field, the time encoding, units, epoch and calendar, and the append policy.",
    why="Without them a reader cannot relate the stored times to the UTC windows.",
)
TEMPORAL_VALUES = Requirement(
    "mortie/6.3/temporal-values",
    "In the temporal block, scale is utc, gps or tai; units are seconds or days; the epoch is a time; the "
    "calendar is proleptic_gregorian; and the append policy is new-window or re-template.",
    why="Known programs cannot convert times that are declared in any other way.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
UNWINDOWED_V1 = Requirement(
    "mortie/6.3/no-temporal-in-v1",
    "A morton-hive/1 manifest has no temporal block: its schedule is none.",
    why="moczarr refuses the store, and other readers ignore the windows that it declares.",
    basis=Basis.CONVENTION,
)
SCHEDULE = Requirement(
    "mortie/6.3/schedule",
    "A store has one schedule: none, yearly, monthly, daily, quarterly or an explicit list.",
    why="Labels cannot be read, or leaves found, under any other.",
)
QUARTERLY = Requirement(
    "mortie/6.3/quarterly-reserved",
    "The quarterly schedule is reserved in the grammar and not implemented.",
    why="Readers need not open a store that uses it.",
    level=Level.SHOULD,
)
WINDOWED_LEAF_NAME = Requirement(
    "mortie/6.3/leaf-name",
    "In morton-hive/2 a leaf is named {id}_{window}.zarr, split at the first underscore, or {id}.zarr under "
    "the schedule none.",
    why="Readers compute the name, and never open a leaf with another.",
)
NO_MIXING = Requirement(
    "mortie/6.3/no-mixing",
    "Source leaves are all windowed or all bare, as the schedule says.",
    why="A reader skips leaves of the other kind, or counts their observations twice.",
)
ONE_LEAF = Requirement(
    "mortie/6.3/one-leaf",
    "A store has at most one leaf for an id and a window.",
    why="Readers disagree on which copy is the data, or read both.",
)
LABEL_GRAMMAR = Requirement(
    "mortie/6.3/label-grammar",
    "A label is YYYY, YYYYMM, YYYYMMDD or YYYYQ[1-4], as the schedule says, and names a real date. An "
    "explicit label is 1 to 32 ASCII letters, digits and hyphens.",
    why="No query by time reaches a leaf whose label names no window.",
    must_refuse=True,
)
WINDOW_BOUNDS = Requirement(
    "mortie/6.3/window-bounds",
    "A calendar window is a half-open span of UTC, and the order of labels is the order of time.",
    why="Observations at a boundary would be lost or counted twice.",
)
EXPLICIT_WINDOWS = Requirement(
    "mortie/6.3/explicit-windows",
    "An explicit schedule maps each label, once, to a start and a later end. A label means nothing else.",
    why="A reader has no other way to learn which times a leaf holds.",
)
DECLARED_LABEL = Requirement(
    "mortie/6.3/declared-label",
    "Under an explicit schedule every label in use is declared in the manifest.",
    why="No query by time reaches a leaf whose label names no window.",
    must_refuse=True,
)
WINDOWS_DISJOINT = Requirement(
    "mortie/6.3/windows-disjoint",
    "Explicit windows do not overlap.",
    why="A reader that joins windows counts the observations in the overlap twice.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
ALL_IN_V2 = Requirement(
    "mortie/6.3/all-label",
    "No new store declares a window labelled all. An older morton-hive/2 store that did stays readable, "
    "with all as an ordinary label.",
    why="The label collides with the all-time overview, and the store cannot move to morton-hive/3.",
    level=Level.SHOULD,
)
ALL_STAYS_READABLE = Requirement(
    "mortie/6.3/all-stays-readable",
    "A reader takes all for an ordinary label in a morton-hive/2 store whose manifest declares it.",
    why="The window's data in an older store could no longer be opened.",
)
STAMP_WINDOW = Requirement(
    "mortie/6.3/stamp-window",
    "The window in a stamp is the one in the leaf's name.",
    why="The leaf answers queries for a time that its data is not from.",
    basis=Basis.CONVENTION,
)
TIME_RANGE = Requirement(
    "mortie/6.3/time-range",
    "A stamp's time_range is two times in order, inside the leaf's window give or take two seconds.",
    why="A query by time opens only the windows that it meets, and misses what lies outside them.",
    basis=Basis.CONVENTION,
)
MEMBERSHIP = Requirement(
    "mortie/6.3/membership",
    "Each observation goes to the window that holds its time, so a stream across a boundary feeds both.",
    why="Observations would be lost or filed under the wrong time.",
)
TIME_RANGE_SPANS = Requirement(
    "mortie/6.3/time-range-spans",
    "A time_range that a writer puts in a stamp spans the leaf's observations, to the second.",
    why="A query that goes by the stamp skips a leaf which has observations of the time it asks for.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
RERUN_REPLACES = Requirement(
    "mortie/6.3/rerun-replaces",
    "Writing a shard and window again replaces its leaf, and leaves nothing of the old one to be read.",
    why="A retry or a correction would count observations twice, or keep those that were withdrawn.",
)
APPEND_KEEPS = Requirement(
    "mortie/6.3/append-keeps",
    "Adding leaves to a store leaves its other shards and windows as they were.",
    why="Each run would destroy data of the runs before it.",
    basis=Basis.READING,
)
SIDECAR_NAME = Requirement(
    "mortie/6.3/sidecar-name",
    "Before morton-hive/3 the stats sidecar is stats_{window}.json, or stats.json under the schedule none.",
    why="Readers compute the name, and take a sidecar with another to be absent.",
)
WINDOW_ONLY_LEAF_NAME = Requirement(
    "mortie/6.4/leaf-name",
    "In morton-hive/3 a leaf is named {window}.zarr, or all.zarr under the schedule none.",
    why="Readers compute the name, and never open a leaf with another.",
)
WINDOW_ONLY_SIDECAR_NAME = Requirement(
    "mortie/6.4/sidecar-name",
    "In morton-hive/3 the stats sidecar is {window}.stats.json or all.stats.json.",
    why="Readers compute the name, and take a sidecar with another to be absent.",
)
RESERVED_ALL = Requirement(
    "mortie/6.4/reserved-all",
    "all names the leaf of the schedule none in morton-hive/3, and cannot be declared as a window.",
    why="A window's leaf would be taken for the leaf of all time.",
)
SHARD_KEY = Requirement(
    "mortie/6.4/shard-key",
    "A shard_key, as a decimal id or a packed word, is the id that the leaf's digit path spells.",
    why="The leaf is in another shard's folder, so its data shows up in the wrong place.",
)
SHARD_KEY_RECORDED = Requirement(
    "mortie/6.4/shard-key-recorded",
    "A morton-hive/3 leaf records its id as shard_key, in its stamp or its stats sidecar.",
    why="The name holds no id, so a leaf that is moved or copied out cannot be identified.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
ROOT_FORMS = Requirement(
    "mortie/6.5/root-forms",
    "A root with a manifest is one store. Otherwise each folder with a product name is a complete store.",
    why="A reader that confuses the two finds no data, or mixes products.",
)
PRODUCT_NAME = Requirement(
    "mortie/6.5/product-name",
    "A product name is 1 to 192 lower-case ASCII letters, digits, hyphens and underscores.",
    why="Readers do not list a product of another name, and the name may not survive a URL or a download.",
    must_refuse=True,
)
PRODUCT_NOT_BASE = Requirement(
    "mortie/6.5/base-exclusion",
    "A product name is not one of the base components, 1 to 6 and -1 to -6.",
    why="A walker would take the product for a branch of a digit tree.",
    must_refuse=True,
)
NOT_A_PRODUCT = Requirement(
    "mortie/6.5/not-a-product",
    "A multi-product root may hold files, and folders with neither a manifest nor a digit tree.",
    why="Readers skip them.",
    level=Level.MAY,
    basis=Basis.READING,
)
NO_POINTS_IN_PATHS = Requirement(
    "mortie/6.6/no-points-in-paths",
    "A path never carries the mark p, and an id read from a path is an area, at order 29 too.",
    why="One shard would have two paths, and a reader looks in only one.",
)
