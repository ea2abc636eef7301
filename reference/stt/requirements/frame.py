"""The layer frame and TILE_META: sections 5.1 to 5.2.6."""

from reference.requirement import Basis, Level, Requirement
from reference.stt import fixes

ESCAPE = Requirement(
    "stt/5.2/escape",
    "A tile's payload starts with 0xFFFF. A reader refuses any other start and tries no other frame shape.",
    why="The retired frame began with a layer count, and guessing between the two misreads both.",
    fix_data=fixes.REBUILD_TILES,
    fix_code="Start each payload with the bytes ff ff, and refuse any other start without trying the old "
    "frame.",
    must_refuse=True,
)
VERSION = Requirement(
    "stt/5.2/frame-version",
    "The frame version is 2. A reader refuses any other.",
    why="The manifest's formatVersion fixes the frame, so another version is damage.",
    fix_data=fixes.REBUILD_TILES,
    fix_code="Write frame version 2, and refuse every other.",
    must_refuse=True,
)
FLAGS = Requirement(
    "stt/5.2/frame-flags",
    "The frame's flags byte is 0.",
    why="It is reserved, and upstream's reader refuses anything else.",
    fix_data=f"Some readers refuse these tiles. {fixes.REBUILD}",
    fix_code="Write 0 as the frame's flags byte.",
)
LAYOUT = Requirement(
    "stt/5.2/frame-layout",
    "A frame holds the layers that it counts and nothing more: each a UTF-8 name, schema references, "
    "a table of exact section lengths, and the sections.",
    why="One wrong length moves every later section.",
    fix_data=fixes.REBUILD_TILES,
    fix_code="Write each section's exact length, without its pad, and each name's length in UTF-8 bytes. "
    "Check both against the payload when you read.",
)
LAYER_LIMIT = Requirement(
    "stt/12/frame-limits",
    "A writer fails rather than wrap when a tile has over 65,535 layers, a layer name of over 65,535 bytes "
    "or a section of 4 GiB or more.",
    why="The wrapped count describes a different, smaller tile.",
    fix_code="Check the number of layers, each name's length in bytes and each section's length before you "
    "narrow them, and fail if one does not fit.",
    must_refuse=True,
)
LAYER_NAMES = Requirement(
    "stt/5.2/layers-distinct",
    "A frame has at least one layer, and no two of its layers have the same name.",
    why="Readers that index layers by name drop one of the two.",
    fix_data="Rebuild the dataset with a different name for each layer, and without empty frames. The "
    "features are still stored, but readers may drop a layer.",
    fix_code="Merge or rename layers of one name, and write no tile that has no layer.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
PADS = Requirement(
    "stt/5.2/pads",
    "Zero bytes pad the section table and every section, the last too, to a multiple of 8 from the "
    "payload's start.",
    why="Readers derive the pads and view buffers in place. Other filler changes the content address.",
    fix_data=f"Readers may misplace the sections of these tiles. {fixes.REBUILD}",
    fix_code="Pad with zeros to a multiple of 8, counted from the payload's start, after the section table "
    "and after every section.",
)
TAG_ORDER = Requirement(
    "stt/5.2/tag-order",
    "A layer's sections come in strictly ascending order of tag.",
    why="Another order gives the same data another content address, and a repeated tag is ambiguous.",
    fix_data=f"Readers may refuse these tiles, or choose the wrong section. {fixes.REBUILD}",
    fix_code="Write a layer's sections in ascending order of tag, each once.",
)
SECTIONS = Requirement(
    "stt/5.2/sections-match-references",
    "A layer has a CORE batch, a PROPS batch unless its PROPS reference is 2, and an inline schema exactly "
    "where a reference is 0. No other reference kinds exist.",
    why="A reader cannot assemble the layer's Arrow streams.",
    fix_data=fixes.REBUILD_TILES,
    fix_code="Write an inline schema only for reference kind 0, a hash only for kind 1, and no PROPS batch "
    "for kind 2.",
)
UNKNOWN_TAG = Requirement(
    "stt/5.2/unknown-tag",
    "A reader skips a section whose tag it does not know.",
    why="New sections arrive without a new frame version.",
    fix_code="Step over a section of unknown tag by its length and pad, and go on.",
)
SCHEMA_MODES = Requirement(
    "stt/5.2/schema-modes",
    "A reader takes a schema from the manifest by hash or from the layer's inline section, as each "
    "reference says.",
    why="Packed datasets use the first and tile servers the second.",
    fix_code="Look at the CORE and PROPS references separately: 0 means the inline section, and 1 the "
    "manifest's template.",
)
CORE_ORDER = Requirement(
    "stt/5.2/core-column-order",
    "CORE columns appear once each, in the order id, start_time, end_time, geometry, vertex_time, "
    "vertex_value, vertex_value_matrix, triangles, part_offsets.",
    why="Readers may find them by position, and another order makes another template.",
    fix_data=f"Readers that go by position misread these tiles. {fixes.REBUILD}",
    fix_code="Write the CORE columns in the fixed order, leaving out those that the layer lacks.",
)
CORE_CLOSED = Requirement(
    "stt/5.2/core-columns-closed",
    "The CORE batch holds only reserved columns, and the PROPS batch none. "
    "Later revisions may reserve more, so this only warns.",
    why="Readers ignore a property that is put in CORE, and may take a reserved name in PROPS for the real "
    "column.",
    fix_data="Rename any source column that has a reserved name, and rebuild with all properties in PROPS. "
    "The values are still stored, but readers may not show them.",
    fix_code="Put properties in PROPS, and refuse or rename one that has a reserved column's name.",
    level=Level.SHOULD,
)
PROPS_WHEN_NEEDED = Requirement(
    "stt/5.2/props-only-with-properties",
    "A layer without properties has no PROPS batch.",
    why="An empty batch costs bytes and a template, and changes the content address.",
    fix_data=fixes.HARMLESS,
    fix_code="For a layer without properties, write the PROPS reference 2 and no PROPS section.",
)
IPC_ALIGNMENT = Requirement(
    "stt/5.2/ipc-alignment",
    "Arrow messages and buffers are padded to 8 bytes, no less and no more. Migrated packs with 64 only "
    "warn.",
    why="Less breaks reading in place, and 64 makes tiles up to two fifths larger in memory.",
    fix_data="Rebuild the dataset with Arrow buffers aligned to 8 bytes. Nothing is lost.",
    fix_code="Set the Arrow IPC writer's alignment to 8 bytes; some libraries default to 64.",
)

TEMPLATE_RESOLVES = Requirement(
    "stt/5.2.1/template-resolves",
    "Every template hash in a frame is in the manifest's `schemas`. A reader refuses a frame that names "
    "another.",
    why="The layer's columns cannot be known.",
    fix_data="Upload the manifest.json that was built with these packs. Without the template these tiles "
    "cannot be read: rebuild the dataset from its source.",
    fix_code="Add every template that a frame names to schemas, and refuse a frame whose template is not "
    "there.",
    must_refuse=True,
)
TEMPLATE_NAMED = Requirement(
    "stt/5.2.1/refusal-names-template",
    "The refusal of a missing template gives its hash.",
    why="The hash shows which build the tile came from.",
    fix_code="Put the missing template's hash, in hex, in the error message.",
)
CONTINUATION = Requirement(
    "stt/5.2.1/continuation-marker",
    "A template and a batch section each start with 0xFFFFFFFF. A reader checks both.",
    why="Arrow libraries take stray zeros for the end of the stream and return an empty tile without an "
    "error.",
    fix_data=fixes.REBUILD_TILES,
    fix_code="Check that the template and the batch section each start with ff ff ff ff before you hand "
    "them to Arrow.",
    must_refuse=True,
)
SPLICE = Requirement(
    "stt/5.2.1/splice",
    "A template is the Schema message, with either all of the stream's dictionaries or none. The batch "
    "section is the rest, up to and including the end-of-stream marker, and a reader joins exactly these "
    "bytes.",
    why="A pad or a missing marker in the stream makes some Arrow libraries fail or stop early.",
    fix_data=fixes.REBUILD_TILES,
    fix_code="Cut the Arrow stream at a message boundary, keep the end-of-stream marker, and join the two "
    "parts by their exact lengths, without the pad.",
)

META_JSON = Requirement(
    "stt/5.2.2/tile-meta",
    "A layer has a TILE_META section: a JSON object whose known keys have their stated types.",
    why="Times and quantized values cannot be restored without it.",
    fix_data=fixes.REBUILD_TILES,
    fix_code="Write a TILE_META section in every layer, as a JSON object with the stated type for each key.",
)
META_CANONICAL = Requirement(
    "stt/5.2.2/tile-meta-canonical",
    "TILE_META has its keys sorted, each once, and no whitespace.",
    why="Another spelling gives the same tile another content address.",
    fix_data=fixes.HARMLESS,
    fix_code="Serialise TILE_META with sorted keys, in nested objects too, and with no spaces.",
)
META_KEYS_USED = Requirement(
    "stt/5.2.2/keys-in-use",
    "TILE_META has a key only if the layer uses the feature that it describes.",
    why="A stray key changes the content address, and a reader may act on it.",
    fix_data=f"Readers may act on the stray key. {fixes.REBUILD}",
    fix_code="Leave a TILE_META key out when the layer does not use it; do not write null or an empty value.",
)
META_UNKNOWN_KEYS = Requirement(
    "stt/5.2.2/unknown-keys",
    "A reader ignores TILE_META keys that it does not know.",
    why="New keys arrive without a new frame version.",
    fix_code="Turn off strict parsing of TILE_META.",
)
META_PER_TILE = Requirement(
    "stt/5.2.2/per-tile-values",
    "Anchors, steps and affines live in TILE_META, never in a template, and a reader takes them afresh "
    "from each layer of each tile.",
    why="A value kept from another tile shifts or rescales this one.",
    fix_data=f"Readers may shift or rescale the values of these tiles. {fixes.REBUILD}",
    fix_code="Keep anchors, steps and affines out of the Arrow schema, and do not cache them with a "
    "template.",
)
TIME_FORM_KNOWN = Requirement(
    "stt/5.2.2/time-form-known",
    '`st` is "u32", and `et` is "dur32" or "zero". A reader refuses any other value.',
    why="Falling back to absolute times puts every feature in 1970.",
    fix_data=f"The times in these tiles cannot be restored. {fixes.REBUILD}",
    fix_code='Refuse an st other than "u32" and an et other than "dur32" or "zero"; do not fall back on '
    "absolute times.",
    must_refuse=True,
)
T0 = Requirement(
    "stt/5.2.2/t0-least-start",
    "`t0` is the least start time in the layer, and is present whenever the layer has rows.",
    why="Renderers subtract it to keep times precise in 32-bit floats.",
    fix_data=f"Renderers may draw these features at imprecise times. {fixes.REBUILD}",
    fix_code="Compute t0 as the least start time of the layer's own rows, not as the bucket's start.",
)

ROWS_SORTED = Requirement(
    "stt/5.2.3/rows-sorted",
    "A layer that declares `sorted` has its rows in ascending order of start time.",
    why="Clients slice a time window by bisection and lose features.",
    fix_data=f"The features are still stored, but clients miss some. {fixes.REBUILD}",
    fix_code="Sort the rows by start time before you write sorted as true.",
)
SORTED_DECLARED = Requirement(
    "stt/5.2.3/sorted-declared",
    "A writer sorts each layer's rows by start time, keeping the order of ties and each row's id, "
    "and says so with `sorted`.",
    why="Clients must otherwise scan every row for each time window.",
    fix_data=fixes.HARMLESS,
    fix_code="Assign the ids, sort all columns together by start time with a stable sort, and write sorted "
    "as true.",
)
SORTED_NOT_ASSUMED = Requirement(
    "stt/5.2.3/sorted-not-assumed",
    "A reader does not assume that rows are sorted unless `sorted` says so.",
    why="It would lose features of an unsorted layer.",
    fix_code="Scan every row, and do not bisect, unless the layer's TILE_META has sorted as true.",
)

COMPACT_TIMES = Requirement(
    "stt/5.2.4/compact-times",
    "A reader restores absolute times by each layer's own keys: with `st` a start counts from `t0`; "
    'with `et` an end counts from its own start, or for "zero" equals it.',
    why="Offsets read as absolute times put every feature in 1970.",
    fix_code="Add t0 to each start first, and then each duration to its own start, in 64 bits and reading "
    "both as unsigned.",
)
ST_NEEDS_T0 = Requirement(
    "stt/5.2.4/st-needs-t0",
    "`st` comes with an integer `t0`. A reader refuses it otherwise.",
    why="The offsets have nothing to count from.",
    fix_data=f"The times in these tiles cannot be restored. {fixes.REBUILD}",
    fix_code="Write t0 whenever you write st, and refuse st without an integer t0; do not default it to 0.",
    must_refuse=True,
)
TIME_COLUMNS = Requirement(
    "stt/5.2.4/time-columns-match",
    'With `st`, start_time is UInt32. With `et` "dur32", end_time is UInt32, and with "zero" it is absent. '
    "A reader refuses a layer whose keys and columns disagree.",
    why="Either the key or the column is wrong, and a reader cannot tell which.",
    fix_data=f"The times in these tiles cannot be restored. {fixes.REBUILD}",
    fix_code="Compare st and et with the types of the time columns, and refuse a layer where they disagree.",
    must_refuse=True,
)
END_TIME_POSITION = Requirement(
    "stt/5.2.4/end-time-position",
    'With `et` "zero", a reader that returns Arrow columns puts the end_time that it synthesizes directly '
    "after start_time.",
    why="Code that takes CORE columns by position reads the geometry as end times.",
    unobservable="It concerns a reader's table in memory. A dataset does not hold the column, and the "
    "protocol carries features with named fields.",
)
TIME_FORM_CHOICE = Requirement(
    "stt/5.2.4/time-form-choice",
    'A writer uses a compact form only if every row fits it, uses "zero" rather than "dur32" when all '
    "durations are 0, and gives an empty layer absolute columns.",
    why="A value that does not fit wraps by 49.7 days, and the other choices fork templates for nothing.",
    fix_data="Rebuild the dataset with a corrected writer. A needlessly wide form loses nothing, but a time "
    "that wrapped can only come from the source.",
    fix_code="Choose each layer's time forms from all its rows: absolute if it is empty or a value exceeds "
    '32 bits, and "zero" if no feature lasts.',
)

PART_OFFSETS = Requirement(
    "stt/5.2.5/part-offsets",
    "Each `part_offsets` list holds ring indices within its own feature: it starts at 0, rises strictly "
    "and stays below the ring count.",
    why="Islands are drawn as holes, or holes as islands.",
    fix_data=f"The parts and holes of these polygons cannot be told apart. {fixes.REBUILD}",
    fix_code="Count part_offsets in rings, from 0 within each feature, with no closing offset.",
)
PART_OFFSETS_PRESENCE = Requirement(
    "stt/5.2.5/part-offsets-presence",
    "`part_offsets` is present exactly when a polygon layer has a feature of several parts. "
    "A reader takes its absence to mean one part each.",
    why="A needless column forks the template, and a missing one turns parts into holes.",
    fix_data="Rebuild the dataset with a corrected writer. A needless column loses nothing.",
    fix_code="Write part_offsets only when some polygon of the layer has several parts, and read its "
    "absence as one part each.",
)

VERTEX_TIME_FORMS = Requirement(
    "stt/5.2.6/vertex-time-forms",
    "`vertex_time` is UInt16 or UInt32 steps from the origin in `vt`, UInt16 steps of `vtf` from the "
    "feature's own start, or absolute Int64 with neither key. A step is at least 1.",
    why="The wrong anchor or width puts every vertex at the wrong moment.",
    fix_data=f"The vertex times in these tiles cannot be restored. {fixes.REBUILD}",
    fix_code="Scale vertex times by the step, and add the origin in vt or, under vtf, the feature's own "
    "start. With neither key, use Int64 times as they are.",
)
VT_VTF_EXCLUSIVE = Requirement(
    "stt/5.2.6/vt-vtf-exclusive",
    "A layer never has both `vt` and `vtf`.",
    why="The two name different anchors for the same numbers.",
    fix_data=f"The vertex times in these tiles cannot be restored. {fixes.REBUILD}",
    fix_code="Write only the key of the vertex time form that you chose, vt or vtf.",
)
VERTEX_TIME_PRECISION = Requirement(
    "stt/5.2.6/vertex-time-precision",
    "A writer takes the first vertex time form whose step is within its precision ceiling, 1000 ms by "
    "default.",
    why="A coarser step moves vertices in time by more than the user allowed.",
    fix_code="Try the vertex time forms in the specification's order, and pass over any whose step would "
    "exceed the ceiling.",
)
NARROWEST = Requirement(
    "stt/5.2.6/narrowest-width",
    "A writer stores triangles, vertex time steps and quantized properties in 16 bits where they fit. "
    "Readers take either width, so this only warns.",
    why="The column is twice as large, and has another content address than from other writers.",
    fix_code="Find the greatest value in each layer's column, and use UInt16 when it fits.",
    level=Level.SHOULD,
)
VQ_DECODE = Requirement(
    "stt/5.2.6/vq-values",
    "A column listed in `vq` decodes to the Float32 nearest o + q * s, and index 0xFFFF to NaN. "
    "A column that is not listed is Float32 already.",
    why="Missing values would be drawn as the largest value.",
    fix_code="Compute o + q * s in double precision and round once to Float32. Map 0xFFFF to NaN, and leave "
    "unlisted columns alone.",
)
VQ_COLUMNS = Requirement(
    "stt/5.2.6/vq-columns",
    "`vq` names only vertex_value and vertex_value_matrix, and only where the layer has them as UInt16 "
    "lists. A reader refuses anything else.",
    why="The affine would be applied to numbers that were never quantized.",
    fix_data=f"The vertex values in these tiles cannot be restored. {fixes.REBUILD}",
    fix_code="Refuse a vq that names any column but a vertex_value or vertex_value_matrix stored as UInt16 "
    "lists.",
    must_refuse=True,
)
VQ_AFFINE = Requirement(
    "stt/5.2.6/vq-affine",
    "A `vq` affine maps the column's finite range onto 0 to 0xFFFE. With no finite value it is [0, 1], "
    "and for a constant column [that value, 1].",
    why="Writers must agree on these bytes, and a finite value must never land on the marker for NaN.",
    fix_data=f"Some vertex values may be imprecise, or read as NaN. {fixes.REBUILD}",
    fix_code="Take the offset from the least finite value and the step as the finite range over 65,534, or "
    "1 if there is no range.",
)
FRAME_ONLY_FORMS = Requirement(
    "stt/5.2.6/frame-only-forms",
    "A layer that is written as plain Arrow, outside a frame, uses neither compact times nor `vq`.",
    why="It has no TILE_META to say how they are decoded.",
    unobservable="A packed dataset holds no layer outside a frame.",
)
