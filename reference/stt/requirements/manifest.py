"""The manifest: sections 3, 3.1, 3.2 and 9.1, and the metadata block."""

from reference.requirement import Basis, Level, Requirement
from reference.stt import fixes

JSON = Requirement(
    "stt/3/manifest-json",
    "A dataset has a manifest.json that holds one JSON object, in UTF-8.",
    why="Everything else is found through the manifest.",
    fix_data=fixes.RESTORE_MANIFEST,
    fix_code="Write the manifest as one JSON object in UTF-8, and refuse anything else.",
    must_refuse=True,
)
KEYS_DISTINCT = Requirement(
    "stt/3/keys-distinct",
    "No object in the manifest repeats a key.",
    why="JSON parsers differ in which value they keep, and upstream's reader refuses a repeat of a key that "
    "it knows.",
    fix_data=f"Delete the repeated key, keeping the value that is right. {fixes.MANIFEST_ONLY}",
    fix_code="Build the manifest with a JSON library, so that no key is written twice.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
FORMAT = Requirement(
    "stt/3/format",
    '`format` is "stt-packed". A reader refuses anything else.',
    why="Some other program's manifest would be read as tiles.",
    fix_data=f'If this is an STT packed dataset, set format to "stt-packed". {fixes.MANIFEST_ONLY}',
    fix_code='Write format as "stt-packed", and check it before you use any other key.',
    must_refuse=True,
)
FORMAT_VERSION = Requirement(
    "stt/9.1/format-version",
    "`formatVersion` is 3. A reader may also open 2, and refuses every other value.",
    why="The number changes exactly when an older reader would misread the dataset.",
    fix_data="Upload manifest.json again from the build's output. If the dataset really has another "
    "version, rebuild it as version 3; changing the number does not convert it.",
    fix_code="Check formatVersion when you open a dataset, and refuse all but the integer 3, or 2 if you "
    "read it.",
    must_refuse=True,
)
CURRENT_VERSION = Requirement(
    "stt/9.1/current-version",
    "New datasets are formatVersion 3; version 2 survives only as published data.",
    why="A conforming reader is free to refuse version 2.",
    fix_data="Rebuild or migrate the dataset to version 3 if your readers refuse version 2. Nothing is lost.",
    fix_code="Write formatVersion 3, with a version 6 directory.",
    level=Level.SHOULD,
)
READS_VERSION_2 = Requirement(
    "stt/9.1/reads-version-2",
    "A reader may open formatVersion 2 with its version 5 directory, taking every entry as variant 0.",
    why="Some published datasets have not been migrated.",
    fix_code="Either refuse formatVersion 2, or decode its entries without a variant field and give them "
    "variant 0.",
    level=Level.MAY,
)
DIRECTORY_VERSION = Requirement(
    "stt/3/directory-version",
    "`directory.directoryVersion` is 6. A reader refuses a codec version that it does not know.",
    why="Another codec's bytes decode to wrong tile addresses, not to an error.",
    fix_data="Upload the manifest.json that was built with this directory. If the directory really has "
    "another version, rebuild the dataset; changing the number does not convert it.",
    fix_code="Check directory.directoryVersion when you open a dataset, and refuse a version that you do "
    "not decode.",
    must_refuse=True,
)
SCHEMA = Requirement(
    "stt/3/manifest-schema",
    "The manifest has the keys, types and values that the manifest's JSON Schema lays down.",
    why="The schema is the contract between writers and readers in different languages.",
    fix_data="Correct the key that the message names, or upload the build's own manifest. "
    f"{fixes.MANIFEST_ONLY}",
    fix_code="Validate the manifests that you write against the JSON Schema, and accept all that it allows.",
)
UNKNOWN_KEYS = Requirement(
    "stt/3/unknown-keys",
    "A reader ignores manifest keys that it does not know, at every level.",
    why="New optional keys arrive without a new formatVersion.",
    fix_code="Turn off strict parsing of the manifest, in nested objects too.",
)
KEY_PATTERN = Requirement(
    "stt/11/object-keys",
    "Object keys are exactly index/<32 hex digits>.sttd and packs/<32 hex digits>.sttp. "
    "A reader refuses any other key before it resolves it.",
    why="An absolute or parent-relative key sends the reader to files or hosts outside the dataset.",
    fix_data="Store the object under index/ or packs/, named by its hash, and put that key in "
    "manifest.json. Nothing is lost. If you did not build this dataset, do not trust it.",
    fix_code="Match each key in full against the two permitted forms before you join it to a path or URL.",
    must_refuse=True,
)
PACKS_DISTINCT = Requirement(
    "stt/3/packs-distinct",
    "`packs` names each pack once.",
    why="A pack's position in the list is its id, and upstream's reader refuses a repeated key.",
    fix_data="Upload manifest.json again from the build's output, or rebuild the dataset. Do not just "
    "delete the repeat, which would renumber the later packs.",
    fix_code="List each pack once, and number packs by their place in that list.",
)
ENCODING = Requirement(
    "stt/3/directory-encoding",
    '`directory.encoding` is "zstd" or absent. A reader handles both and refuses any other value.',
    why="Bytes in an unknown encoding would be handed to the directory decoder.",
    fix_data='Set directory.encoding to "zstd" if the directory is compressed, and remove it if not. '
    f"{fixes.MANIFEST_ONLY}",
    fix_code='Decompress the directory when its encoding is "zstd", read it as it is when there is none, '
    "and refuse other values.",
    must_refuse=True,
)
LAYOUTS = Requirement(
    "stt/3/directory-layouts",
    'A reader opens both directory layouts: "paged", and "single", which is also what no `layout` means.',
    why="Writers choose the layout by size, so any dataset may have either.",
    fix_code='Read the paged layout when layout is "paged", and the single one when it is "single" or '
    "absent.",
)
VARIANTS = Requirement(
    "stt/3/variants",
    "`variants` declares each variant id once, and variant 0 is raw.",
    why="A reader cannot tell source features from aggregates without the registry.",
    fix_data=f"List each variant id once in variants, with id 0 as raw. {fixes.MANIFEST_ONLY}",
    fix_code="Write variants with each id once, and with id 0 as raw.",
)
VARIANT_DECLARED = Requirement(
    "stt/3/variant-declared",
    "Every directory entry's variant id is declared in `variants`.",
    why="Tiles of an undeclared variant have no meaning, and upstream's reader refuses the dataset.",
    fix_data=f"Add the variant and its kind to variants. {fixes.MANIFEST_ONLY}",
    fix_code="Declare in variants every variant id that an entry uses.",
)
ADDRESS = Requirement(
    "stt/3/complete-address",
    "A tile's address is its zoom, x, y, time, variant and bucket width. No two entries share one, "
    "and a reader keeps apart tiles that differ in any part.",
    why="One of two tiles at the same address is never shown.",
    fix_data=f"One of the two tiles is never shown. {fixes.REBUILD}",
    fix_code="Key tiles by zoom, x, y, time, variant and bucket width together, in indexes and caches alike.",
)
ORDERING_IGNORED = Requirement(
    "stt/3/ordering-informational",
    "A reader finds tiles through the directory and never relies on `blobOrdering` or `orderingWorkload`.",
    why="Both keys are optional notes on how the writer laid the blobs out.",
    fix_code="Find each blob by its entry's pack and offset, whatever blobOrdering says.",
)
WORKLOAD_MIRROR = Requirement(
    "stt/3/workload-mirror",
    "`orderingWorkload` and `metadata.ordering_workload` appear together and are equal.",
    why="Readers differ in which of the two they look at.",
    fix_data="Give orderingWorkload and metadata.ordering_workload the same value, or delete both. "
    f"{fixes.MANIFEST_ONLY}",
    fix_code="Write orderingWorkload and metadata.ordering_workload from one value, or write neither.",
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
    fix_data="Correct the name in capabilities if it is misspelt. Otherwise the data may be sound: use a "
    "reader that has the capability, or rebuild without it.",
    fix_code="When you open a dataset, refuse it if capabilities names anything that you do not implement.",
    must_refuse=True,
)
CAPABILITY_NAMED = Requirement(
    "stt/3.1/refusal-names-capability",
    "The refusal of unknown capabilities names each of them.",
    why="The name tells the user which reader or upgrade the dataset needs.",
    fix_code="Put the name of every unknown capability in the error message, not only the first.",
)
CAPABILITY_DECLARED = Requirement(
    "stt/3.1/capability-declared",
    "A dataset declares every registered capability that its tiles use, and `additive-partition` "
    "if it is partitioned by home zoom.",
    why="An older reader opens the dataset and shows wrong places, times or values.",
    fix_data=f"Add the capability to capabilities. {fixes.MANIFEST_ONLY}",
    fix_code="Collect the capabilities that each tile uses as you encode it, and write them all in the "
    "manifest.",
)
CAPABILITY_LIST = Requirement(
    "stt/3.1/capability-list",
    "`capabilities` has no repeats, and is left out when it would be empty.",
    why="The manifest's schema and upstream's reader refuse the other spellings.",
    fix_data=f"Remove the repeats from capabilities, or the key if its list is empty. {fixes.MANIFEST_ONLY}",
    fix_code="Write capabilities from a set, and leave the key out when the set is empty.",
)
CAPABILITY_USED = Requirement(
    "stt/3.1/capability-used",
    "A dataset declares only capabilities that its tiles use, and none for an additive feature.",
    why="A needless capability locks out readers that could have read the data.",
    fix_data="Remove the capability from capabilities if older readers should open the data. "
    f"{fixes.MANIFEST_ONLY}",
    fix_code="Declare a capability when a tile uses it, not when its option is switched on.",
    level=Level.MAY,
)

TEMPLATE_HASH = Requirement(
    "stt/3.2/template-hash",
    "Each item of `schemas` holds padded base64 whose bytes have the stated hash. "
    "A reader checks them all when it opens the dataset.",
    why="A damaged template would otherwise fail, or misread, tile by tile in mid-session.",
    fix_data=fixes.RESTORE_MANIFEST,
    fix_code="When you open a dataset, decode each item of schemas as padded base64, hash the bytes, and "
    "refuse a mismatch.",
    must_refuse=True,
)
TEMPLATES_SORTED = Requirement(
    "stt/3.2/templates-sorted",
    "`schemas` is sorted by hash and has no repeats.",
    why="The same dataset would otherwise have many manifests.",
    fix_data=f"Sort schemas by hash, and remove the repeats. {fixes.MANIFEST_ONLY}",
    fix_code="Keep templates in a map by hash, and write them in the order of the hashes.",
)
TEMPLATES_USED = Requirement(
    "stt/3.2/templates-used",
    "`schemas` holds only templates that some frame refers to.",
    why="Every session downloads the manifest. Repacked datasets do carry spare templates, so this only "
    "warns.",
    fix_data=f"Remove these items from schemas. {fixes.MANIFEST_ONLY}",
    fix_code="Write only the templates that the final tiles refer to.",
    level=Level.SHOULD,
)
UNKNOWN_EXTENSION = Requirement(
    "stt/9.1/additive-extension",
    "A later writer may add frame sections, TILE_META keys and a trailing directory section.",
    why="Readers skip them, and nothing here can say whether their content is right.",
    fix_data="Nothing needs to change if a later writer added this on purpose. Readers skip it, and nothing "
    "else is lost.",
    fix_code="Skip frame sections, TILE_META keys and trailing directory sections that you do not know.",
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
    fix_code="Validate the manifest against its JSON Schema when you open a dataset, and refuse one that "
    "fails.",
    level=Level.SHOULD,
)

METADATA_KEYS = Requirement(
    "stt/metadata/keys",
    "`metadata` has name, description, attribution, bounds, time_range, min_zoom, max_zoom, tile_count, "
    "feature_count, layers, properties and temporal_bucket_ms, and each known key has its usual type.",
    why="The manifest's schema allows less, but upstream's reader cannot open the dataset.",
    fix_data=f"Add or correct the key of metadata that the message names. {fixes.MANIFEST_ONLY}",
    fix_code="Write all the usual keys of metadata, with an empty value of the right type where you have "
    "nothing to say.",
    basis=Basis.CONVENTION,
)
TILE_COUNT = Requirement(
    "stt/metadata/tile-count",
    "`metadata.tile_count` is the number of directory entries, over all variants and tiers.",
    why="Upstream's reader refuses the dataset, and sizes its decompression bound by this number.",
    fix_data="Set metadata.tile_count to the number of entries, unless the directory is from another build. "
    f"{fixes.MANIFEST_ONLY}",
    fix_code="Count tile_count from the final directory, with every variant and tier, and not from the "
    "blobs.",
)
FEATURE_COUNT = Requirement(
    "stt/metadata/feature-count",
    "`metadata.feature_count` is the sum of the entries' feature counts. Early writers left it 0, which "
    "warns.",
    why="Catalogues and progress displays report it.",
    fix_data=f"Set metadata.feature_count to the expected sum. {fixes.MANIFEST_ONLY}",
    fix_code="Write feature_count as the sum over all directory entries, not as the number of source "
    "features.",
)
ZOOM_RANGE = Requirement(
    "stt/metadata/zoom-range",
    "Every entry's zoom lies between `min_zoom` and `max_zoom`, or those of the summary tier for its tiles.",
    why="Clients never ask for a zoom outside the declared range.",
    fix_data="Widen metadata.min_zoom and max_zoom, or those of the summary tier, to hold these tiles. "
    f"{fixes.MANIFEST_ONLY}",
    fix_code="Take min_zoom and max_zoom from the tiles that you write.",
    basis=Basis.READING,
)
BOUNDS = Requirement(
    "stt/metadata/bounds",
    "`metadata.bounds` contains every vertex, give or take the quantization step. Centroid bounds, migrated "
    "data, and vertices at (0, 0) or on the antimeridian only warn.",
    why="Clients and catalogues skip the dataset for views that its data does reach.",
    fix_data="Widen metadata.bounds to hold every vertex, unless the vertices themselves are misplaced. "
    f"{fixes.MANIFEST_ONLY}",
    fix_code="Compute the bounds over every vertex, not over centroids.",
)
BOUNDS_TIGHT = Requirement(
    "stt/metadata/bounds-tight",
    "`metadata.bounds` runs from west to east and is not far larger than the data.",
    why="A client that fits its view to the bounds opens on empty space.",
    fix_data=f"Set metadata.bounds to the data's own box. {fixes.MANIFEST_ONLY}",
    fix_code="Write the least and greatest longitude and latitude of the data as its bounds, not a default "
    "box.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
Z_RANGE = Requirement(
    "stt/metadata/z-range",
    "`metadata.z_range`, if present, contains every altitude, give or take the quantization step.",
    why="Renderers cull by it.",
    fix_data=f"Widen metadata.z_range to hold every altitude. {fixes.MANIFEST_ONLY}",
    fix_code="Compute z_range over the altitudes of all tiles.",
)
EXTENT_DECODED = Requirement(
    "stt/metadata/extent-of-decoded-positions",
    "A writer that snaps positions to a grid states `bounds` and `z_range` that contain them as they decode.",
    why="A client that culls by the extent drops the outermost features, which lie up to half a step beyond.",
    fix_code="Take bounds and z_range from the positions after snapping, or widen both by half a step.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
Z_RANGE_PRESENT = Requirement(
    "stt/metadata/z-range-present",
    "A dataset with altitudes states `metadata.z_range`.",
    why="A client otherwise has to read tiles to learn the vertical extent.",
    fix_data=f"Add metadata.z_range, with the least and greatest altitude. {fixes.MANIFEST_ONLY}",
    fix_code="Write metadata.z_range whenever points have altitudes.",
    level=Level.SHOULD,
)
LAYER_NAMES = Requirement(
    "stt/metadata/layers",
    "`metadata.layers` names the layers in the tiles, apart from the suffixes that a builder adds.",
    why="A client that trusts the list looks for a layer that is not there. Upstream's builder gets it "
    "wrong.",
    fix_data=f"List the tiles' layer names in metadata.layers. {fixes.MANIFEST_ONLY}",
    fix_code="Collect metadata.layers from the layers that you write.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
SUMMARY_VARIANT = Requirement(
    "stt/metadata/summary-variant",
    "`metadata.summary_tier` names a variant that is declared as a summary.",
    why="A reader cannot find the summary tiles, or takes raw tiles for them.",
    fix_data="Set metadata.summary_tier.variant_id to the variant of the summary tiles, and declare it as a "
    f"summary in variants. {fixes.MANIFEST_ONLY}",
    fix_code="Give summary_tier the id of the variant that you declare as a summary.",
)
FINGERPRINT = Requirement(
    "stt/metadata/fingerprint",
    "The decoded features agree with `metadata.content_fingerprint` within its tolerances, "
    "and none of the features that it counts is lost.",
    why="It is the only evidence that a well-formed dataset still holds what its source held.",
    fix_data="Features may be lost or altered. Rebuild the dataset from its source, and do not edit the "
    "fingerprint to match.",
    fix_code="Compute the fingerprint from the source features, and find the step between them and the "
    "tiles that drops or changes some.",
)
FINGERPRINT_PRESENT = Requirement(
    "stt/metadata/fingerprint-present",
    "A writer is advised to record a version 1 `content_fingerprint`. Upstream's builder does so only on "
    "request, so its absence is a note.",
    why="Without one, scrambled or lost content cannot be told from the source's own.",
    fix_data="Nothing needs to change. To have the content checked, rebuild with a fingerprint; for "
    "stt-build, pass --content-fingerprint.",
    fix_code="Record a version 1 content_fingerprint, computed from the source features.",
    level=Level.MAY,
)
FINGERPRINT_FROM_SOURCE = Requirement(
    "stt/metadata/fingerprint-from-source",
    "A fingerprint is computed from the source before tiling, and a lossless transform copies it unchanged.",
    why="A fingerprint recomputed from damaged tiles vouches for the damage.",
    unobservable="A dataset does not show what its fingerprint was computed from.",
)
