"""The morton-hive layout (§6): manifest, tree, names and windows."""

from reference.mortie import fixes
from reference.requirement import Basis, Level, Requirement

MANIFEST = Requirement(
    "mortie/6.1/manifest",
    "A product root holds morton_hive.json, a JSON object.",
    why="It is every reader's starting point; without it no leaf can be found.",
    fix_data="Upload morton_hive.json again from the writer's output or a backup. The leaves are not "
    "affected, but cannot be found without it.",
    fix_code="Write morton_hive.json at the product root, and refuse a store where it is missing or not a "
    "JSON object.",
    must_refuse=True,
)
VERSION = Requirement(
    "mortie/6/version",
    "The manifest's spec is morton-hive/1, /2 or /3, and it alone decides how names are read.",
    why="One name means different things in different versions, so a guess misreads the store.",
    fix_data="Set spec in morton_hive.json to the version whose names the leaves have. "
    f"{fixes.METADATA_ONLY} If a later version wrote the store, upgrade this kit.",
    fix_code="Choose the rules for names from the manifest's spec alone, and refuse a version that you do "
    "not know.",
    must_refuse=True,
)
ORDERS = Requirement(
    "mortie/6.1/manifest-orders",
    "The manifest has the integers shard_order and cell_order, with 0 <= shard_order <= cell_order <= 29.",
    why="Readers compute leaf paths and the cells of a leaf from them.",
    fix_data="In morton_hive.json, set shard_order to the order of the leaves' ids and cell_order to that "
    f"of their groups. {fixes.METADATA_ONLY}",
    fix_code="Write shard_order and cell_order as JSON integers, with the shard order no greater than the "
    "cell order.",
    basis=Basis.CONVENTION,
)
GROUPING_VALUE = Requirement(
    "mortie/6.1/grouping-value",
    "path_grouping is a whole number from 1 up, and 1 when it is absent.",
    why="No path can be computed from any other value.",
    fix_data="In morton_hive.json, set path_grouping to the number of digits in a full folder name. "
    f"{fixes.METADATA_ONLY}",
    fix_code="Default path_grouping to 1, and refuse a value that is not an integer of at least 1.",
    basis=Basis.READING,
    must_refuse=True,
)
WRITTEN_LAYOUT = Requirement(
    "mortie/6.1/written-layout",
    "A writer's manifest declares the version, orders, path_grouping and windows that it was asked for.",
    why="Readers compute every path and window from the manifest, and would find other data or none.",
    fix_code="Write the version, orders, path_grouping and windows that were asked for into "
    "morton_hive.json, and refuse a layout that you cannot write.",
    basis=Basis.READING,
)
WRITTEN_DATA = Requirement(
    "mortie/6.1/written-data",
    "A writer commits a leaf for each shard and window that has observations, with each value at its cell.",
    why="The store is valid, but has lost data or shows it in the wrong place.",
    fix_code="Follow the cell that the message names from input to leaf: check its shard, its rank in the "
    "shard, and that the leaf is stamped.",
    basis=Basis.READING,
)
DIGIT_PATH = Requirement(
    "mortie/6.1/digit-path",
    "A shard's folder is its sign and base digit, then its order digits, path_grouping of them to a level.",
    why="Readers compute paths without listing, and find nothing in any other place.",
    fix_data="Move the folder to the path that its digits and path_grouping give, or correct path_grouping "
    "if all folders disagree with it. Nothing is lost.",
    fix_code="Make the first folder of the sign and base digit, then cut the order digits into groups of "
    "path_grouping.",
)
GROUPING_REMAINDER = Requirement(
    "mortie/6.1/grouping-remainder",
    "The base component stands alone, and only the last digit component may be shorter than path_grouping.",
    why="Any other split puts the leaf where no reader looks for it.",
    fix_data="Move the folder so that only the last part of its path is short. Nothing is lost.",
    fix_code="Group the order digits from the left, apart from the base component, so that only the last "
    "group is short.",
)
NODE_INVARIANT = Requirement(
    "mortie/6.1/node-invariant",
    "A node holds digit folders, *.zarr folders and the declared sidecars, and nothing else.",
    why="Walkers classify children by name, so data under another name is never read.",
    fix_data="Rename the object if it is a misnamed leaf or digit folder, and otherwise move it out of the "
    "store. No reader uses it where it is.",
    fix_code="Put only digit folders, *.zarr folders and declared sidecars in a node, and never read "
    "another name as data.",
)
ZAGG_SIDECAR = Requirement(
    "mortie/6.1/undeclared-sidecar",
    "A node holds no sidecar that the text does not declare. zagg's own (input lists, roll-ups, overview and "
    "column stats, Icechunk references) break this rule, but harmlessly.",
    why="Known readers ignore these files; one that enforces the closed set of names refuses the store.",
    fix_data="Leave these files unless a reader refuses them, since the writer may need them for a later "
    "run. They hold no cell values.",
    fix_code="Keep other records outside the digit tree, and skip files in a node that you do not know.",
    level=Level.SHOULD,
)
SYSTEM_FILE = Requirement(
    "mortie/6.1/system-file",
    "A node holds no file left by an operating system, such as .DS_Store or Thumbs.db.",
    why="It is not data, but a reader that enforces the closed set of names refuses the store.",
    fix_data="Delete the file, and exclude its name from uploads. It holds no data.",
    fix_code="Skip files such as .DS_Store when you walk or copy a store.",
    level=Level.SHOULD,
)
ROOT_EXTRA = Requirement(
    "mortie/6.1/root-extra",
    "The node invariant starts below the product root, so the root may hold other names.",
    why="Readers of the layout ignore them.",
    fix_data="Nothing needs to change, and nothing is lost.",
    fix_code="Ignore names at the product root that are not base components.",
    level=Level.MAY,
    basis=Basis.READING,
)
STRAY_DATA = Requirement(
    "mortie/6.1/stray-data",
    "A root's other folders hold no manifest and no stamped leaf.",
    why="No reader looks there, so unless that data is a spare copy it is missing from every query.",
    fix_data="If the folder is a spare copy, move it out of the store. Otherwise move its leaves into the "
    "digit tree and run `conformance repair`. Nothing is lost.",
    fix_code="Write leaves only under the base folders of a product root.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
TERMINATION = Requirement(
    "mortie/6.1/termination",
    "A walk descends wherever a node has digit children, past any leaf, and ends where it has none.",
    why="A walk that stops at the first leaf or at a fixed depth misses finer shards.",
    fix_code="Keep descending into digit folders after you meet a leaf, and stop only at a node that has "
    "none.",
)
MIXED_ORDERS = Requirement(
    "mortie/6.1/mixed-orders",
    "The text allows leaves at any order, but known writers put all of them at the manifest's shard_order.",
    why="A root MOC cannot list a leaf of another order, so readers that use it never see the leaf.",
    fix_data="Write the leaf's cells again into leaves at shard_order, or correct shard_order if every leaf "
    "disagrees with it. Nothing is lost.",
    fix_code="Write all leaves at the manifest's shard_order, and take a leaf's order from its own id when "
    "you read.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
COMMIT_STAMP = Requirement(
    "mortie/6.1/commit-stamp",
    "A *.zarr folder is data only if its root metadata carries the commit stamp.",
    why="An unstamped leaf was never finished, so reading it gives partial data.",
    fix_code="Write the stamp last, and skip any *.zarr folder whose root zarr.json has no "
    "morton_hive_commit object.",
)
SIDECAR_ORPHAN = Requirement(
    "mortie/6.1/orphan-sidecar",
    "A sidecar lies beside the stamped leaf, overview or column that it describes.",
    why="Either that data was lost after it was written, or the sidecar is left over and totals are wrong.",
    fix_data="If the leaf should exist, its data is missing: upload it again, or rebuild it from the "
    "source. Otherwise delete the sidecar.",
    fix_code="Write a sidecar after its leaf is stamped, and delete the two together.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
SIDECAR_AGREES = Requirement(
    "mortie/6.1/sidecar-agrees",
    "A sidecar is a JSON object. Any window, cells_with_data and content_hashes in it are the leaf's.",
    why="The record is of other data than the leaf holds, so totals and decisions to rebuild are wrong.",
    fix_data="Upload the sidecar from the run that wrote the leaf, or delete it. It holds no cell values, "
    "but check that the leaf is the one you meant to publish.",
    fix_code="Write the sidecar again whenever its leaf is rewritten, from the same values as the stamp.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
STORED_KEY = Requirement(
    "mortie/6.1/stored-shard-key",
    "Wherever a stamp, a sidecar or a roll-up has a shard_key, it names the shard that is described.",
    why="A word that has been through a 64-bit float, as in JavaScript or pandas, names another cell.",
    fix_data=f"Set shard_key to the word of the shard that the path names. {fixes.METADATA_ONLY}",
    fix_code="Keep shard_key as an exact 64-bit integer or a decimal id, and never pass it through a float.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
SAME_ARRAYS = Requirement(
    "mortie/6.1/same-arrays",
    "A product's source leaves have arrays of the same names and types, apart from morton.",
    why="Opening the leaves together fails, or a field is missing for part of the map.",
    fix_data="Rebuild the odd leaves from the source with the settings of the others, or move them to a "
    "product of their own.",
    fix_code="Write the same arrays, with the same types, in every source leaf of a product.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
SAME_RECIPE = Requirement(
    "mortie/6.1/same-recipe",
    "The semantic_hash of each source leaf is the manifest's, or else that of the other leaves.",
    why="Values that were aggregated in different ways are read as one dataset.",
    fix_data="Rebuild the odd leaves from the source with the store's recipe, or move them to a product of "
    "their own. Until then their values are not comparable.",
    fix_code="Refuse to add a leaf to a store whose semantic_hash differs from that of your recipe.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
DEBRIS = Requirement(
    "mortie/6.1/debris",
    "A *.zarr folder without a stamp is debris: allowed, ignored and safe to overwrite.",
    why="Readers skip it, so whatever it was meant to hold is not in the store.",
    fix_data="If the leaf is wanted, run its write again, since its data is not in the store. Otherwise "
    "delete the folder.",
    fix_code="Skip a *.zarr folder without a stamp, and overwrite it when you write that leaf.",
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
    fix_data=f"The leaf may lack data. {fixes.REBUILD_LEAF}",
    fix_code="Write no stamp until the leaf is whole, and then one with complete set to true.",
    basis=Basis.CONVENTION,
)
STAMP_FIELDS = Requirement(
    "mortie/6.1/stamp-fields",
    "A stamp has spec, complete, cells_with_data, granule_count and written_at, and in a windowed store "
    "window, each with a value that fits the store.",
    why="Tools that plan reads or rebuild summaries from stamps fail or miscount.",
    fix_data="Add or correct these fields of morton_hive_commit in the leaf's zarr.json. "
    f"{fixes.METADATA_ONLY}",
    fix_code="Write spec, complete, cells_with_data, granule_count and written_at in each stamp, and window "
    "in a windowed store.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
CURRENT_VERSION = Requirement(
    "mortie/6.1/current-version",
    "A stamp's current names a stamped run-* group inside the leaf.",
    why="The leaf's arrays and bitmap are looked for there and nowhere else.",
    fix_data="Upload the run-* folder that current names, or point current at one that is stamped. If there "
    "is none, the leaf's data is lost: rebuild it from the source.",
    fix_code="Stamp the run-* group before you point current at it, and read the arrays and the bitmap from "
    "that group.",
    basis=Basis.CONVENTION,
)
VERSION_STAMP = Requirement(
    "mortie/6.1/version-stamp",
    "A versioned leaf's root stamp is a copy of its current version's, plus current.",
    why="Readers get different answers according to which of the two they consult.",
    fix_data="Copy the stamp of the current run-* group into the leaf's own zarr.json, keeping current. "
    f"{fixes.METADATA_ONLY}",
    fix_code="Write the root stamp as a copy of the current version's, with current added.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
OVERVIEW_ROLE = Requirement(
    "mortie/6.1/overview-role",
    "An overview carries role: overview and a source leaf does not. Depth in the tree never implies a role.",
    why="An overview read as source counts its data twice, and a source read as an overview is left out.",
    fix_data="In its zarr.json, set role to overview if the data is derived, and remove role if it is a "
    f"source leaf. {fixes.METADATA_ONLY}",
    fix_code="Tell overviews from source leaves by the role attribute alone, and write it only on derived "
    "data.",
)
ANCESTOR_COLUMN = Requirement(
    "mortie/6.1/ancestor-column",
    "A derived zarr at an ancestor node has role: overview. zagg's staged sweeps put columns there.",
    why="A reader that knows only the text takes such a column for source data.",
    fix_data="Leave it if your readers know the role column, and otherwise move it out of the store. It is "
    "derived from the leaves, so nothing is lost.",
    fix_code="Skip any zarr whose role is column when you read source data, at whatever depth it lies.",
    level=Level.SHOULD,
)
SUMMARY_PLACE = Requirement(
    "mortie/6.1/overview-place",
    "An overview is named {window}.zarr or all.zarr, a column has .pyramid before .zarr, and the node and "
    "window in the provenance of either are those of its path.",
    why="Readers look for summaries by these names, and would miss one or show it in the wrong place.",
    fix_data="Move the overview to the node and name that its provenance gives, or derive it again from the "
    "leaves. No source data is lost.",
    fix_code="Derive an overview's name, and the node and window in its provenance, from the same values as "
    "its path.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
BARE_LEAF_NAME = Requirement(
    "mortie/6.2/leaf-name",
    "In morton-hive/1 a leaf is named {id}.zarr.",
    why="Readers compute the name, and never open a leaf with another.",
    fix_data="Rename the folder to its shard's decimal id followed by .zarr, or correct spec in "
    "morton_hive.json if all leaves follow another version. Nothing is lost.",
    fix_code="In morton-hive/1, name a leaf after its full decimal id, followed by .zarr.",
)
LEAF_PATH = Requirement(
    "mortie/6.2/leaf-path",
    "The id in a leaf's name is the id that its digit path spells.",
    why="Readers look for the leaf in its own folder, and silently leave out its cells.",
    fix_data="See which shard the leaf's words lie in, move or rename it to match, and run `conformance "
    "repair` for the root MOC. Nothing is lost.",
    fix_code="Derive a leaf's folder and its name from the same id.",
)
TEMPORAL_BLOCK = Requirement(
    "mortie/6.3/temporal-block",
    "A morton-hive/2 manifest has a temporal block. With windows, it declares the schedule, the membership "
    "field, the time encoding, units, epoch and calendar, and the append policy.",
    why="Without them a reader cannot relate the stored times to the UTC windows.",
    fix_data="Add the missing keys to temporal in morton_hive.json, from the writer's settings. "
    f"{fixes.METADATA_ONLY}",
    fix_code="Write a temporal block in a morton-hive/2 manifest, with schedule, time_field, scale, units, "
    "epoch, calendar and append_policy.",
)
TEMPORAL_VALUES = Requirement(
    "mortie/6.3/temporal-values",
    "In the temporal block, scale is utc, gps or tai; units are seconds or days; the epoch is a time; the "
    "calendar is proleptic_gregorian; and the append policy is new-window or re-template.",
    why="Known programs cannot convert times that are declared in any other way.",
    fix_data="Correct the value in the temporal block of morton_hive.json. Nothing is lost, but times "
    "stored in other units must be converted too.",
    fix_code="Write only the known tokens in the temporal block, and the epoch as an ISO 8601 time.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
UNWINDOWED_V1 = Requirement(
    "mortie/6.3/no-temporal-in-v1",
    "A morton-hive/1 manifest has no temporal block: its schedule is none.",
    why="moczarr refuses the store, and other readers ignore the windows that it declares.",
    fix_data="In morton_hive.json, set spec to morton-hive/2 if the leaves have windows, and otherwise "
    f"delete temporal. {fixes.METADATA_ONLY}",
    fix_code="Write morton-hive/2 for a store with windows, and no temporal block in morton-hive/1.",
    basis=Basis.CONVENTION,
)
SCHEDULE = Requirement(
    "mortie/6.3/schedule",
    "A store has one schedule: none, yearly, monthly, daily, quarterly or an explicit list.",
    why="Labels cannot be read, or leaves found, under any other.",
    fix_data="Set temporal.schedule in morton_hive.json to the schedule that the leaves' labels follow. "
    f"{fixes.METADATA_ONLY}",
    fix_code="Use one of none, yearly, monthly, daily, quarterly and explicit as the schedule, and do not "
    "guess at another.",
)
QUARTERLY = Requirement(
    "mortie/6.3/quarterly-reserved",
    "The quarterly schedule is reserved in the grammar and not implemented.",
    why="Readers need not open a store that uses it.",
    fix_data="Change the schedule in morton_hive.json to explicit, and list each quarter under its present "
    f"label. {fixes.METADATA_ONLY}",
    fix_code="Write quarters as an explicit list of windows.",
    level=Level.SHOULD,
)
WINDOWED_LEAF_NAME = Requirement(
    "mortie/6.3/leaf-name",
    "In morton-hive/2 a leaf is named {id}_{window}.zarr, split at the first underscore, or {id}.zarr under "
    "the schedule none.",
    why="Readers compute the name, and never open a leaf with another.",
    fix_data="Rename the folder to its id, an underscore and its window, followed by .zarr; under the "
    "schedule none, to the id alone. Nothing is lost.",
    fix_code="In morton-hive/2, join the id and the window with an underscore, and split a name at its "
    "first underscore.",
)
NO_MIXING = Requirement(
    "mortie/6.3/no-mixing",
    "Source leaves are all windowed or all bare, as the schedule says.",
    why="A reader skips leaves of the other kind, or counts their observations twice.",
    fix_data="Move leaves of the other kind out of the store. If no other leaf has their observations, "
    "write those again under the store's schedule.",
    fix_code="Let the manifest's schedule decide whether all leaves have a window in their name, or none "
    "has.",
)
ONE_LEAF = Requirement(
    "mortie/6.3/one-leaf",
    "A store has at most one leaf for an id and a window.",
    why="Readers disagree on which copy is the data, or read both.",
    fix_data="Keep the right copy at the proper path, and move the other out of the store. Compare the two "
    "first, since they may differ.",
    fix_code="Write a leaf only at the one path that its id and window give.",
)
LABEL_GRAMMAR = Requirement(
    "mortie/6.3/label-grammar",
    "A label is YYYY, YYYYMM, YYYYMMDD or YYYYQ[1-4], as the schedule says, and names a real date. An "
    "explicit label is 1 to 32 ASCII letters, digits and hyphens.",
    why="No query by time reaches a leaf whose label names no window.",
    fix_data="Rename the leaf with the label of the window that its times lie in, and set window in its "
    "stamp to match. Nothing is lost.",
    fix_code="Check a label against its schedule's form in ASCII, and check that its month, quarter or day "
    "exists.",
    must_refuse=True,
)
WINDOW_BOUNDS = Requirement(
    "mortie/6.3/window-bounds",
    "A calendar window is a half-open span of UTC, and the order of labels is the order of time.",
    why="Observations at a boundary would be lost or counted twice.",
    fix_code="Start a window at midnight UTC on its first day, and end it where the next begins, with that "
    "instant left out.",
)
EXPLICIT_WINDOWS = Requirement(
    "mortie/6.3/explicit-windows",
    "An explicit schedule maps each label, once, to a start and a later end. A label means nothing else.",
    why="A reader has no other way to learn which times a leaf holds.",
    fix_data="In temporal.windows of morton_hive.json, give each label once, with a start and a later end. "
    f"{fixes.METADATA_ONLY}",
    fix_code="Take an explicit window's bounds from the manifest's list alone, even when its label looks "
    "like a date.",
)
DECLARED_LABEL = Requirement(
    "mortie/6.3/declared-label",
    "Under an explicit schedule every label in use is declared in the manifest.",
    why="No query by time reaches a leaf whose label names no window.",
    fix_data="Add the window to temporal.windows in morton_hive.json, or rename the leaf if its label is "
    "misspelt. Nothing is lost.",
    fix_code="Under an explicit schedule, refuse a label that temporal.windows does not list.",
    must_refuse=True,
)
WINDOWS_DISJOINT = Requirement(
    "mortie/6.3/windows-disjoint",
    "Explicit windows do not overlap.",
    why="A reader that joins windows counts the observations in the overlap twice.",
    fix_data="Correct the bounds in morton_hive.json. If observations in the overlap were written to both "
    "windows, rebuild those leaves from the source.",
    fix_code="Refuse to declare a window that overlaps another.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
ALL_IN_V2 = Requirement(
    "mortie/6.3/all-label",
    "No new store declares a window labelled all. An older morton-hive/2 store that did stays readable, "
    "with all as an ordinary label.",
    why="The label collides with the all-time overview, and the store cannot move to morton-hive/3.",
    fix_data="An older store may stay as it is. Otherwise choose another label, in morton_hive.json and in "
    "the leaves' names and stamps. Nothing is lost.",
    fix_code="Refuse all as the label of a window in a new store.",
    level=Level.SHOULD,
)
ALL_STAYS_READABLE = Requirement(
    "mortie/6.3/all-stays-readable",
    "A reader takes all for an ordinary label in a morton-hive/2 store whose manifest declares it.",
    why="The window's data in an older store could no longer be opened.",
    fix_code="In morton-hive/2, treat all like any other label when the manifest declares it.",
)
STAMP_WINDOW = Requirement(
    "mortie/6.3/stamp-window",
    "The window in a stamp is the one in the leaf's name.",
    why="The leaf answers queries for a time that its data is not from.",
    fix_data="See which window the leaf's times lie in, and correct the name or the stamp's window to "
    "match. Nothing is lost.",
    fix_code="Write the same label in a leaf's name and in its stamp.",
    basis=Basis.CONVENTION,
)
TIME_RANGE = Requirement(
    "mortie/6.3/time-range",
    "A stamp's time_range is two times in order, inside the leaf's window give or take two seconds.",
    why="A query by time opens only the windows that it meets, and misses what lies outside them.",
    fix_data="If only the stamp is wrong, correct its time_range. If the leaf holds times from outside its "
    "window, rebuild it and the neighbouring windows from the source.",
    fix_code="Put each observation in the window that holds its UTC time, and stamp the first and last of "
    "those times.",
    basis=Basis.CONVENTION,
)
MEMBERSHIP = Requirement(
    "mortie/6.3/membership",
    "Each observation goes to the window that holds its time, so a stream across a boundary feeds both.",
    why="Observations would be lost or filed under the wrong time.",
    fix_code="Choose the window for each observation by its own UTC time, not once for its file or stream. "
    "A time on a boundary belongs to the later window.",
)
TIME_RANGE_SPANS = Requirement(
    "mortie/6.3/time-range-spans",
    "A time_range that a writer puts in a stamp spans the leaf's observations, to the second.",
    why="A query that goes by the stamp skips a leaf which has observations of the time it asks for.",
    fix_code="Take time_range from the earliest and latest observations that you wrote to the leaf.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
RERUN_REPLACES = Requirement(
    "mortie/6.3/rerun-replaces",
    "Writing a shard and window again replaces its leaf, and leaves nothing of the old one to be read.",
    why="A retry or a correction would count observations twice, or keep those that were withdrawn.",
    fix_code="Clear the old leaf, with its chunks and bitmap, before you write it again, or write a new "
    "run-* group and point current at it.",
)
APPEND_KEEPS = Requirement(
    "mortie/6.3/append-keeps",
    "Adding leaves to a store leaves its other shards and windows as they were.",
    why="Each run would destroy data of the runs before it.",
    fix_code="Delete and write only the leaves that you were given, never their parent folders, and keep "
    "the other shards in the root MOC.",
    basis=Basis.READING,
)
SIDECAR_NAME = Requirement(
    "mortie/6.3/sidecar-name",
    "Before morton-hive/3 the stats sidecar is stats_{window}.json, or stats.json under the schedule none.",
    why="Readers compute the name, and take a sidecar with another to be absent.",
    fix_data="Rename the file to stats.json, with an underscore and the leaf's window after stats if it has "
    "one. Nothing is lost.",
    fix_code="Before morton-hive/3, name the sidecar stats.json, with an underscore and the window after "
    "stats if there is one.",
)
WINDOW_ONLY_LEAF_NAME = Requirement(
    "mortie/6.4/leaf-name",
    "In morton-hive/3 a leaf is named {window}.zarr, or all.zarr under the schedule none.",
    why="Readers compute the name, and never open a leaf with another.",
    fix_data="Rename the folder to its window followed by .zarr, or to all.zarr under the schedule none. "
    "Nothing is lost.",
    fix_code="In morton-hive/3, name a leaf after its window alone, or all.zarr without windows, and take "
    "its id from the path.",
)
WINDOW_ONLY_SIDECAR_NAME = Requirement(
    "mortie/6.4/sidecar-name",
    "In morton-hive/3 the stats sidecar is {window}.stats.json or all.stats.json.",
    why="Readers compute the name, and take a sidecar with another to be absent.",
    fix_data="Rename the file after its leaf, with .stats.json in place of .zarr. Nothing is lost.",
    fix_code="In morton-hive/3, name the sidecar after its leaf, with .stats.json in place of .zarr.",
)
RESERVED_ALL = Requirement(
    "mortie/6.4/reserved-all",
    "all names the leaf of the schedule none in morton-hive/3, and cannot be declared as a window.",
    why="A window's leaf would be taken for the leaf of all time.",
    fix_data="Give the window another label, in morton_hive.json and in its leaves' names and stamps. "
    "Nothing is lost.",
    fix_code="In morton-hive/3, keep all for the schedule none, and refuse it as a declared window.",
)
SHARD_KEY = Requirement(
    "mortie/6.4/shard-key",
    "A shard_key, as a decimal id or a packed word, is the id that the leaf's digit path spells.",
    why="The leaf is in another shard's folder, so its data shows up in the wrong place.",
    fix_data="See which shard the leaf's words lie in. Move the leaf to that shard's folder, or correct "
    "shard_key if it is there already. Nothing is lost.",
    fix_code="Derive shard_key and the leaf's path from the same id, and keep a packed word exact.",
)
SHARD_KEY_RECORDED = Requirement(
    "mortie/6.4/shard-key-recorded",
    "A morton-hive/3 leaf records its id as shard_key, in its stamp or its stats sidecar.",
    why="The name holds no id, so a leaf that is moved or copied out cannot be identified.",
    fix_data=f"Add shard_key to the leaf's stamp, with the id that its path spells. {fixes.METADATA_ONLY}",
    fix_code="In morton-hive/3, write shard_key in each leaf's stamp or stats sidecar.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
ROOT_FORMS = Requirement(
    "mortie/6.5/root-forms",
    "A root with a manifest is one store. Otherwise each folder with a product name is a complete store.",
    why="A reader that confuses the two finds no data, or mixes products.",
    fix_code="Look for morton_hive.json at the root first, and list products only when there is none.",
)
PRODUCT_NAME = Requirement(
    "mortie/6.5/product-name",
    "A product name is 1 to 192 lower-case ASCII letters, digits, hyphens and underscores.",
    why="Readers do not list a product of another name, and the name may not survive a URL or a download.",
    fix_data="Rename the product's folder, using only lower-case ASCII letters, digits, hyphens and "
    "underscores. Nothing is lost.",
    fix_code="Match the whole product name against 1 to 192 of a-z, 0-9, hyphen and underscore, and refuse "
    "any other.",
    must_refuse=True,
)
PRODUCT_NOT_BASE = Requirement(
    "mortie/6.5/base-exclusion",
    "A product name is not one of the base components, 1 to 6 and -1 to -6.",
    why="A walker would take the product for a branch of a digit tree.",
    fix_data="Rename the product's folder to something other than 1 to 6 or -1 to -6. Nothing is lost.",
    fix_code="Refuse 1 to 6 and -1 to -6 as product names, and no other number.",
    must_refuse=True,
)
NOT_A_PRODUCT = Requirement(
    "mortie/6.5/not-a-product",
    "A multi-product root may hold files, and folders with neither a manifest nor a digit tree.",
    why="Readers skip them.",
    fix_data="Nothing needs to change, unless the folder was meant to be a product: then upload it again.",
    fix_code="When you list products, skip files, and folders without a manifest.",
    level=Level.MAY,
    basis=Basis.READING,
)
NO_POINTS_IN_PATHS = Requirement(
    "mortie/6.6/no-points-in-paths",
    "A path never carries the mark p, and an id read from a path is an area, at order 29 too.",
    why="One shard would have two paths, and a reader looks in only one.",
    fix_data="Remove the p from the folder's name. Nothing is lost.",
    fix_code="Coarsen a point to an area before you make a path of it, and parse an id from a path as an "
    "area.",
)
