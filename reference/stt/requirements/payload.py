"""The columns of a tile, from the tile payload page and sections 10.6 and 10.7."""

from reference.requirement import Basis, Level, Requirement

ARROW_STREAM = Requirement(
    "stt/payload/arrow-stream",
    "Template and section together are a valid Arrow IPC stream with a record batch, "
    "a dictionary for each dictionary column, and no body compression.",
    why="Stock Arrow readers cannot open the layer.",
)
ONE_BATCH = Requirement(
    "stt/payload/one-batch",
    "A stream has exactly one record batch, and no delta or replacement dictionary.",
    why="Readers that take only the first batch lose the other rows.",
)
METADATA_SORTED = Requirement(
    "stt/7/arrow-metadata-sorted",
    "Arrow schema and field metadata is stored in key order.",
    why="Hash order changes from run to run, and with it every content address.",
    level=Level.SHOULD,
)
ROW_COUNTS = Requirement(
    "stt/payload/row-counts",
    "A layer's CORE and PROPS batches have the same number of rows.",
    why="Properties are matched to features by position.",
)
FEATURE_COUNT = Requirement(
    "stt/payload/feature-count",
    "An entry's feature count is the sum of its layers' rows.",
    why="Clients budget memory by it before they fetch the tile.",
)
CORE_TYPES = Requirement(
    "stt/payload/core-types",
    "CORE has a UInt64 id and Int64 times unless they are compact. Vertex values are lists of Float32 unless "
    "quantized, triangles lists of UInt16 or UInt32, and part offsets lists of UInt32.",
    why="Readers view these buffers in place as those types.",
)
NULLABILITY = Requirement(
    "stt/payload/nullability",
    "id, the times, geometry, triangles and part_offsets are declared non-null and hold no nulls; "
    "no other column that is declared non-null holds one; and no list holds a null item.",
    why="Readers skip the validity bitmap and use whatever lies under a null.",
)
UNKNOWN_COLUMN = Requirement(
    "stt/payload/unknown-core-column",
    "A reader ignores a CORE column that it does not know, and does not offer it as a property.",
    why="New reserved columns arrive without a capability.",
)
GEOMETRY = Requirement(
    "stt/payload/geometry",
    "`geometry` is named geoarrow.point, geoarrow.linestring or geoarrow.polygon and has that interleaved "
    "layout, in longitude and latitude. Only points may have a third coordinate.",
    why="GeoArrow tools cannot open it, or read the coordinates with the wrong stride.",
)
CRS = Requirement(
    "stt/payload/crs",
    "Unquantized geometry states OGC:CRS84 in its GeoArrow metadata. Migrated packs that state nothing only "
    "warn.",
    why="GeoArrow tools take the coordinates to be in an unknown or a wrong system.",
)
COORD_QUANT = Requirement(
    "stt/payload/coordinate-quantization",
    "Coordinates are Float64, or Int32 with an `stt:quant` grid that has an origin and a positive step for "
    "each axis. They decode to origin + index * step.",
    why="Grid indices read as degrees put features nowhere.",
)
GRID = Requirement(
    "stt/payload/coordinate-grid",
    "For a precision of m metres, a writer's grid starts at longitude -180, latitude -90 and altitude 0, "
    "with steps of m / 111320 degrees and m metres, and is the same in every tile.",
    why="A feature that lies in several tiles would be in another place in each.",
)
ELEVATION = Requirement(
    "stt/payload/elevation",
    "A point list of width 3 holds longitude, latitude and altitude; the width is the only sign of it.",
    why="Reading it two at a time scrambles every point after the first.",
)
COORDINATES = Requirement(
    "stt/payload/coordinates",
    "Coordinates are finite, and latitudes lie between -90 and 90 degrees.",
    why="Other values are swapped axes, projected metres or a wrong stride.",
    basis=Basis.READING,
)
SHAPES = Requirement(
    "stt/payload/shapes",
    "A line has at least two vertices. A polygon has a ring, and each ring is closed and has at least four.",
    why="Renderers and GeoArrow tools drop or refuse smaller shapes.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
IN_TILE = Requirement(
    "stt/payload/geometry-meets-tile",
    "A feature's box meets its tile, or the buffer around it. It may reach beyond.",
    why="The feature is not fetched for views of the place where it lies.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
SCHEMA_METADATA = Requirement(
    "stt/payload/schema-metadata",
    "A CORE schema's `stt:layer`, `stt:geometry` and `stt:has_triangles` agree with the frame's layer name, "
    "the geometry's name and the presence of triangles.",
    why="Tools that read the Arrow table alone go by these keys.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
COLUMN_FITS_GEOMETRY = Requirement(
    "stt/payload/column-fits-geometry",
    "Only lines have `vertex_time`, and only polygons have `triangles` and `part_offsets`.",
    why="The column has no meaning for other geometry.",
)
VERTEX_LISTS = Requirement(
    "stt/payload/vertex-list-lengths",
    "A feature's `vertex_time` and `vertex_value` lists are null or have one item per vertex.",
    why="Values slide onto the wrong vertices, in this feature and in all later ones.",
)
MATRIX = Requirement(
    "stt/payload/value-matrix",
    "A `vertex_value_matrix` list is null or has `vb` values for each vertex in turn, and `vb` is at least "
    "1.",
    why="Values are shown at the wrong vertex or the wrong time.",
)
MATRIX_ALONE = Requirement(
    "stt/payload/matrix-without-vertex-time",
    "A layer with `vertex_value_matrix` has no `vertex_time`. Older data has both, so this only warns.",
    why="The two describe time in ways that contradict each other.",
    level=Level.SHOULD,
)
TRIANGLES = Requirement(
    "stt/payload/triangles",
    "A `triangles` list has three indices per triangle, each into its own feature's vertices across all "
    "rings.",
    why="The GPU draws other features' vertices, or reads past the buffer.",
)
TRIANGLES_COVER = Requirement(
    "stt/payload/triangles-cover",
    "A feature's triangles have the area of its polygon: all of its parts, less their holes.",
    why="Renderers draw the triangles, so a part of the polygon is missing or a hole is filled.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
TRIANGLES_PARTIAL = Requirement(
    "stt/payload/triangles-partial",
    "A reader that implements `triangles-partial` triangulates a feature whose list is empty.",
    why="Every polygon without holes disappears.",
)
TRIANGLES_FOR_HOLES = Requirement(
    "stt/payload/triangles-for-holes",
    "In a `triangles` column, only a feature with a single ring has an empty list.",
    why="Readers fill an empty list from one ring, which covers holes and drops other parts.",
    level=Level.SHOULD,
)
PROPERTY_TYPES = Requirement(
    "stt/payload/property-types",
    "A property has a name of its own and is Float64, quantized UInt16 or Int32, Utf8, a UInt16 dictionary "
    "of Utf8, or a fixed-size list of Float32 or UInt8. Any value may be null.",
    why="Readers have no way to hand other types to a renderer.",
)
ATTR_QUANT = Requirement(
    "stt/payload/attribute-quantization",
    "A property is UInt16 or Int32 exactly when `qa` lists it, and then decodes to o + q * s. "
    "Both the affine and the width may change from tile to tile.",
    why="Indices are shown as values, or values on another tile's scale.",
)
ATTR_AFFINE = Requirement(
    "stt/payload/attribute-affine",
    "A writer quantizes a property from its least finite value. Integers that span less than 2^31 get step "
    "1, and a column with a magnitude of 2^31 - 1 or more stays Float64.",
    why="Counts come back as fractions, and large ids as other ids.",
)
DICTIONARIES = Requirement(
    "stt/payload/dictionaries",
    "A reader resolves a dictionary column through its own stream's dictionary, in the template or in the "
    "tail.",
    why="Keys looked up in another tile's dictionary give wrong categories.",
)
VECTOR_GROUPS = Requirement(
    "stt/payload/vector-groups",
    "A fixed-size list property is one vector for each feature, of Float32 or UInt8 components.",
    why="Colours and directions go to the GPU as stored.",
)
PROPERTIES_STABLE = Requirement(
    "stt/payload/properties-stable",
    "A layer has the same properties, each of the same kind, in every tile. Integer widths, quantization and "
    "dictionary coding may differ.",
    why="Styles and filters work in some tiles and not in others, and upstream's validator refuses the "
    "dataset.",
    basis=Basis.CONVENTION,
)
FORMS_VARY = Requirement(
    "stt/payload/forms-vary",
    "Tiles of one layer may differ in integer widths, dictionary coding and optional CORE columns.",
    why="It is lawful, but tools that join tiles into one Arrow table must first convert them.",
    level=Level.MAY,
)
SUMMARY_CELLS = Requirement(
    "stt/payload/summary-cells",
    "In a summary tile, each id is an H3 or Quadbin cell at the resolution that the tier gives for the zoom.",
    why="Clients draw the cell from its id, so other ids leave the map blank.",
)
SUMMARY_LAYER = Requirement(
    "stt/payload/summary-layer",
    "A summary tile holds a point layer with the tier's layer name and a numeric `count`.",
    why="Clients look the aggregates up by these names.",
)
TEMPORAL_METADATA = Requirement(
    "stt/10.7/temporal-keys-not-stored",
    "The `visgl:temporal-*` field metadata is added by decoders and never stored.",
    why="A stored origin can contradict the column, and it changes the content address.",
)
TEMPORAL_DECORATION = Requirement(
    "stt/10.7/temporal-keys-decoded",
    "A decoder that hands out Arrow tables marks the time columns as UTC milliseconds, "
    "and states origin 0 only on Int64 ones.",
    why="Arrow consumers cannot otherwise tell a time from a counter.",
    level=Level.SHOULD,
    unobservable="It concerns a library's Arrow objects in memory, and targets answer with features.",
)
BASEMAP = Requirement(
    "stt/payload/anchored-local-basemap",
    "A renderer draws a scene in anchored local coordinates on a neutral basemap.",
    why="A street map suggests a position that the data does not have.",
    level=Level.SHOULD,
    unobservable="It concerns what a renderer draws.",
)
