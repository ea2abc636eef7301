"""The manifest: sections 3, 3.1, 3.2 and 9.1, and the metadata block."""

from reference.requirement import Basis, Level, Requirement

JSON = Requirement(
    "stt/3/manifest-json",
    "A dataset has a manifest.json that holds one JSON object, in UTF-8.",
    why="Everything else is found through the manifest.",
    must_refuse=True,
)
KEYS_DISTINCT = Requirement(
    "stt/3/keys-distinct",
    "No object in the manifest repeats a key.",
    why="JSON parsers differ in which value they keep, and upstream's reader refuses a repeat of a key that "
    "it knows.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
FORMAT = Requirement(
    "stt/3/format",
    '`format` is "stt-packed". A reader refuses anything else.',
    why="Some other program's manifest would be read as tiles.",
    must_refuse=True,
)
FORMAT_VERSION = Requirement(
    "stt/9.1/format-version",
    "`formatVersion` is 3. A reader may also open 2, and refuses every other value.",
    why="The number changes exactly when an older reader would misread the dataset.",
    must_refuse=True,
)
CURRENT_VERSION = Requirement(
    "stt/9.1/current-version",
    "New datasets are formatVersion 3; version 2 survives only as published data.",
    why="A conforming reader is free to refuse version 2.",
    level=Level.SHOULD,
)
READS_VERSION_2 = Requirement(
    "stt/9.1/reads-version-2",
    "A reader may open formatVersion 2 with its version 5 directory, taking every entry as variant 0.",
    why="Some published datasets have not been migrated.",
    level=Level.MAY,
)
DIRECTORY_VERSION = Requirement(
    "stt/3/directory-version",
    "`directory.directoryVersion` is 6. A reader refuses a codec version that it does not know.",
    why="Another codec's bytes decode to wrong tile addresses, not to an error.",
    must_refuse=True,
)
SCHEMA = Requirement(
    "stt/3/manifest-schema",
    "The manifest has the keys, types and values that the manifest's JSON Schema lays down.",
    why="The schema is the contract between writers and readers in different languages.",
)
UNKNOWN_KEYS = Requirement(
    "stt/3/unknown-keys",
    "A reader ignores manifest keys that it does not know, at every level.",
    why="New optional keys arrive without a new formatVersion.",
)
KEY_PATTERN = Requirement(
    "stt/11/object-keys",
    "Object keys are exactly index/<32 hex digits>.sttd and packs/<32 hex digits>.sttp. "
    "A reader refuses any other key before it resolves it.",
    why="An absolute or parent-relative key sends the reader to files or hosts outside the dataset.",
    must_refuse=True,
)
PACKS_DISTINCT = Requirement(
    "stt/3/packs-distinct",
    "`packs` names each pack once.",
    why="A pack's position in the list is its id, and upstream's reader refuses a repeated key.",
)
ENCODING = Requirement(
    "stt/3/directory-encoding",
    '`directory.encoding` is "zstd" or absent. A reader handles both and refuses any other value.',
    why="Bytes in an unknown encoding would be handed to the directory decoder.",
    must_refuse=True,
)
LAYOUTS = Requirement(
    "stt/3/directory-layouts",
    'A reader opens both directory layouts: "paged", and "single", which is also what no `layout` means.',
    why="Writers choose the layout by size, so any dataset may have either.",
)
VARIANTS = Requirement(
    "stt/3/variants",
    "`variants` declares each variant id once, and variant 0 is raw.",
    why="A reader cannot tell source features from aggregates without the registry.",
)
VARIANT_DECLARED = Requirement(
    "stt/3/variant-declared",
    "Every directory entry's variant id is declared in `variants`.",
    why="Tiles of an undeclared variant have no meaning, and upstream's reader refuses the dataset.",
)
ADDRESS = Requirement(
    "stt/3/complete-address",
    "A tile's address is its zoom, x, y, time, variant and bucket width. No two entries share one, "
    "and a reader keeps apart tiles that differ in any part.",
    why="One of two tiles at the same address is never shown.",
)
ORDERING_IGNORED = Requirement(
    "stt/3/ordering-informational",
    "A reader finds tiles through the directory and never relies on `blobOrdering` or `orderingWorkload`.",
    why="Both keys are optional notes on how the writer laid the blobs out.",
)
WORKLOAD_MIRROR = Requirement(
    "stt/3/workload-mirror",
    "`orderingWorkload` and `metadata.ordering_workload` appear together and are equal.",
    why="Readers differ in which of the two they look at.",
)
WORKLOAD_RECORDED = Requirement(
    "stt/3/workload-recorded",
    "A writer that chooses its blob order by simulation records the workload that it simulated.",
    why="The layout cannot be judged or repeated without it.",
    level=Level.SHOULD,
    unobservable="The bytes show which order was chosen, not how it was chosen.",
)

CAPABILITY_KNOWN = Requirement(
    "stt/3.1/unknown-capability",
    "A reader refuses a dataset that declares a capability which it does not implement.",
    why="Each capability marks data that an unprepared reader decodes to nonsense without an error.",
    must_refuse=True,
)
CAPABILITY_NAMED = Requirement(
    "stt/3.1/refusal-names-capability",
    "The refusal of unknown capabilities names each of them.",
    why="The name tells the user which reader or upgrade the dataset needs.",
)
CAPABILITY_DECLARED = Requirement(
    "stt/3.1/capability-declared",
    "A dataset declares every registered capability that its tiles use, and `additive-partition` "
    "if it is partitioned by home zoom.",
    why="An older reader opens the dataset and shows wrong places, times or values.",
)
CAPABILITY_LIST = Requirement(
    "stt/3.1/capability-list",
    "`capabilities` has no repeats, and is left out when it would be empty.",
    why="The manifest's schema and upstream's reader refuse the other spellings.",
)
CAPABILITY_USED = Requirement(
    "stt/3.1/capability-used",
    "A dataset declares only capabilities that its tiles use, and none for an additive feature.",
    why="A needless capability locks out readers that could have read the data.",
    level=Level.MAY,
)

TEMPLATE_HASH = Requirement(
    "stt/3.2/template-hash",
    "Each item of `schemas` holds padded base64 whose bytes have the stated hash. "
    "A reader checks them all when it opens the dataset.",
    why="A damaged template would otherwise fail, or misread, tile by tile in mid-session.",
    must_refuse=True,
)
TEMPLATES_SORTED = Requirement(
    "stt/3.2/templates-sorted",
    "`schemas` is sorted by hash and has no repeats.",
    why="The same dataset would otherwise have many manifests.",
)
TEMPLATES_USED = Requirement(
    "stt/3.2/templates-used",
    "`schemas` holds only templates that some frame refers to.",
    why="Every session downloads the manifest. Repacked datasets do carry spare templates, so this only "
    "warns.",
    level=Level.SHOULD,
)
UNKNOWN_EXTENSION = Requirement(
    "stt/9.1/additive-extension",
    "A later writer may add frame sections, TILE_META keys and a trailing directory section.",
    why="Readers skip them, and nothing here can say whether their content is right.",
    level=Level.MAY,
)
MIGRATION = Requirement(
    "stt/9.1/migration-refuses-summary",
    "A tool that promotes version 2 to version 3 refuses a dataset that has a summary tier.",
    why="A version 2 directory does not say which entries are summaries, so the tool would be guessing.",
    unobservable="Promotion is neither reading nor writing, and its result does not show its source.",
)
READER_CHECKS_SCHEMA = Requirement(
    "stt/11/reader-checks-manifest",
    "A reader checks the manifest against the JSON Schema before it uses it.",
    why="A mistyped field otherwise fails far from its cause.",
    level=Level.SHOULD,
)

METADATA_KEYS = Requirement(
    "stt/metadata/keys",
    "`metadata` has name, description, attribution, bounds, time_range, min_zoom, max_zoom, tile_count, "
    "feature_count, layers, properties and temporal_bucket_ms, and each known key has its usual type.",
    why="The manifest's schema allows less, but upstream's reader cannot open the dataset.",
    basis=Basis.CONVENTION,
)
TILE_COUNT = Requirement(
    "stt/metadata/tile-count",
    "`metadata.tile_count` is the number of directory entries, over all variants and tiers.",
    why="Upstream's reader refuses the dataset, and sizes its decompression bound by this number.",
)
FEATURE_COUNT = Requirement(
    "stt/metadata/feature-count",
    "`metadata.feature_count` is the sum of the entries' feature counts. Early writers left it 0, which "
    "warns.",
    why="Catalogues and progress displays report it.",
)
ZOOM_RANGE = Requirement(
    "stt/metadata/zoom-range",
    "Every entry's zoom lies between `min_zoom` and `max_zoom`, or those of the summary tier for its tiles.",
    why="Clients never ask for a zoom outside the declared range.",
    basis=Basis.READING,
)
BOUNDS = Requirement(
    "stt/metadata/bounds",
    "`metadata.bounds` contains every vertex, give or take the quantization step. Centroid bounds, migrated "
    "data, and vertices at (0, 0) or on the antimeridian only warn.",
    why="Clients and catalogues skip the dataset for views that its data does reach.",
)
BOUNDS_TIGHT = Requirement(
    "stt/metadata/bounds-tight",
    "`metadata.bounds` runs from west to east and is not far larger than the data.",
    why="A client that fits its view to the bounds opens on empty space.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
Z_RANGE = Requirement(
    "stt/metadata/z-range",
    "`metadata.z_range`, if present, contains every altitude.",
    why="Renderers cull by it.",
)
Z_RANGE_PRESENT = Requirement(
    "stt/metadata/z-range-present",
    "A dataset with altitudes states `metadata.z_range`.",
    why="A client otherwise has to read tiles to learn the vertical extent.",
    level=Level.SHOULD,
)
LAYER_NAMES = Requirement(
    "stt/metadata/layers",
    "`metadata.layers` names the layers in the tiles, apart from the suffixes that a builder adds.",
    why="A client that trusts the list looks for a layer that is not there. Upstream's builder gets it "
    "wrong.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
SUMMARY_VARIANT = Requirement(
    "stt/metadata/summary-variant",
    "`metadata.summary_tier` names a variant that is declared as a summary.",
    why="A reader cannot find the summary tiles, or takes raw tiles for them.",
)
FINGERPRINT = Requirement(
    "stt/metadata/fingerprint",
    "The decoded features agree with `metadata.content_fingerprint` within its tolerances, "
    "and none of the features that it counts is lost.",
    why="It is the only evidence that a well-formed dataset still holds what its source held.",
)
FINGERPRINT_PRESENT = Requirement(
    "stt/metadata/fingerprint-present",
    "A writer is advised to record a version 1 `content_fingerprint`. Upstream's builder does so only on "
    "request, so its absence is a note.",
    why="Without one, scrambled or lost content cannot be told from the source's own.",
    level=Level.MAY,
)
FINGERPRINT_FROM_SOURCE = Requirement(
    "stt/metadata/fingerprint-from-source",
    "A fingerprint is computed from the source before tiling, and a lossless transform copies it unchanged.",
    why="A fingerprint recomputed from damaged tiles vouches for the damage.",
    unobservable="A dataset does not show what its fingerprint was computed from.",
)
