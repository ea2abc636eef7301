"""The columns of a tile, from the tile payload page and sections 10.6 and 10.7."""

from reference.requirement import Basis, Level, Requirement
from reference.stt import fixes

ARROW_STREAM = Requirement(
    "stt/payload/arrow-stream",
    "Template and section together are a valid Arrow IPC stream with a record batch, "
    "a dictionary for each dictionary column, and no body compression.",
    why="Stock Arrow readers cannot open the layer.",
    fix_data=fixes.REBUILD_TILES,
    fix_code="Write each batch with Arrow's IPC stream writer, with its dictionaries and without body "
    "compression.",
)
EMPTY_OFFSETS = Requirement(
    "stt/payload/empty-offsets",
    "A reader accepts an empty offsets buffer in a list or text array that has no rows.",
    why="Arrow asks for one offset, but some of its libraries have written none, and pyarrow reads that.",
    fix_code="Do not read the offsets of an array whose length is 0.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
ONE_BATCH = Requirement(
    "stt/payload/one-batch",
    "A stream has exactly one record batch, and no delta or replacement dictionary.",
    why="Readers that take only the first batch lose the other rows.",
    fix_data=f"The rows are still stored, but some readers take only the first batch. {fixes.REBUILD}",
    fix_code="Combine a layer's chunks, and unify their dictionaries, before you write its one record batch.",
)
METADATA_SORTED = Requirement(
    "stt/7/arrow-metadata-sorted",
    "Arrow schema and field metadata is stored in key order.",
    why="Hash order changes from run to run, and with it every content address.",
    fix_data=fixes.HARMLESS,
    fix_code="Sort the keys of schema and field metadata before you hand them to Arrow.",
    level=Level.SHOULD,
)
ROW_COUNTS = Requirement(
    "stt/payload/row-counts",
    "A layer's CORE and PROPS batches have the same number of rows.",
    why="Properties are matched to features by position.",
    fix_data=f"The properties cannot be matched to their features. {fixes.REBUILD}",
    fix_code="Filter and sort CORE and PROPS together, and refuse a layer whose two batches differ in rows.",
)
FEATURE_COUNT = Requirement(
    "stt/payload/feature-count",
    "An entry's feature count is the sum of its layers' rows.",
    why="Clients budget memory by it before they fetch the tile.",
    fix_data=fixes.REWRITE_DIRECTORY,
    fix_code="Count an entry's features as the rows of all the tile's layers, after clipping and dropping.",
)
CORE_TYPES = Requirement(
    "stt/payload/core-types",
    "CORE has a UInt64 id and Int64 times unless they are compact. Vertex values are lists of Float32 unless "
    "quantized, triangles lists of UInt16 or UInt32, and part offsets lists of UInt32.",
    why="Readers view these buffers in place as those types.",
    fix_data=fixes.REBUILD_TILES,
    fix_code="Cast each CORE column to its fixed Arrow type before you write it; do not let the library "
    "infer one.",
)
NULLABILITY = Requirement(
    "stt/payload/nullability",
    "id, the times, geometry, triangles and part_offsets are declared non-null and hold no nulls; "
    "no other column that is declared non-null holds one; and no list holds a null item.",
    why="Readers skip the validity bitmap and use whatever lies under a null.",
    fix_data="Fill in or drop the source's missing ids, times and geometries, and rebuild the dataset. "
    "Readers show arbitrary values in place of these nulls.",
    fix_code="Declare the required CORE columns non-null, and fill in or reject missing values before you "
    "write them.",
)
UNKNOWN_COLUMN = Requirement(
    "stt/payload/unknown-core-column",
    "A reader ignores a CORE column that it does not know, and does not offer it as a property.",
    why="New reserved columns arrive without a capability.",
    fix_code="Pick the CORE columns that you know by name, and take properties from PROPS alone.",
)
GEOMETRY = Requirement(
    "stt/payload/geometry",
    "`geometry` is named geoarrow.point, geoarrow.linestring or geoarrow.polygon and has that interleaved "
    "layout, in longitude and latitude. Only points may have a third coordinate.",
    why="GeoArrow tools cannot open it, or read the coordinates with the wrong stride.",
    fix_data=fixes.REBUILD_TILES,
    fix_code="Use GeoArrow's interleaved layout, longitude first, and name the column's extension after its "
    "kind of geometry.",
)
CRS = Requirement(
    "stt/payload/crs",
    "Unquantized geometry states OGC:CRS84 in its GeoArrow metadata. Migrated packs that state nothing only "
    "warn.",
    why="GeoArrow tools take the coordinates to be in an unknown or a wrong system.",
    fix_data="Rebuild the dataset with OGC:CRS84 stated. Nothing is lost if the coordinates are longitudes "
    "and latitudes; otherwise reproject the source first.",
    fix_code="Write OGC:CRS84 as the crs in the extension metadata of unquantized geometry.",
)
COORD_QUANT = Requirement(
    "stt/payload/coordinate-quantization",
    "Coordinates are Float64, or Int32 with an `stt:quant` grid that has an origin and a positive step for "
    "each axis. They decode to origin + index * step.",
    why="Grid indices read as degrees put features nowhere.",
    fix_data=f"The positions in these tiles cannot be restored. {fixes.REBUILD}",
    fix_code="Decode Int32 coordinates as origin + index * step for each axis, and write stt:quant exactly "
    "when they are Int32.",
)
GRID = Requirement(
    "stt/payload/coordinate-grid",
    "For a precision of m metres, a writer's grid starts at longitude -180, latitude -90 and altitude 0, "
    "with steps of m / 111320 degrees and m metres, and is the same in every tile.",
    why="A feature that lies in several tiles would be in another place in each.",
    fix_code="Derive the grid from the precision alone, with its origin at -180, -90 and 0, and not from "
    "each tile's extent.",
)
ELEVATION = Requirement(
    "stt/payload/elevation",
    "A point list of width 3 holds longitude, latitude and altitude; the width is the only sign of it.",
    why="Reading it two at a time scrambles every point after the first.",
    fix_code="Take the number of coordinates in a point from the width of its list, and keep the third as "
    "the altitude.",
)
COORDINATES = Requirement(
    "stt/payload/coordinates",
    "Coordinates are finite, and latitudes lie between -90 and 90 degrees.",
    why="Other values are swapped axes, projected metres or a wrong stride.",
    fix_data="Check the source for swapped axes, projected metres and missing positions, correct it, and "
    "rebuild the dataset. These features cannot be placed as they are.",
    fix_code="Write longitude first, in degrees, and reject positions that are not finite or lie beyond a "
    "pole.",
    basis=Basis.READING,
)
SHAPES = Requirement(
    "stt/payload/shapes",
    "A line has at least two vertices. A polygon has a ring, and each ring is closed and has at least four.",
    why="Renderers and GeoArrow tools drop or refuse smaller shapes.",
    fix_data="Repair or drop these shapes in the source, or simplify less, and rebuild the dataset. Until "
    "then they may not be drawn.",
    fix_code="Close each ring, and drop lines and rings that clipping or simplifying leaves with too few "
    "vertices.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
IN_TILE = Requirement(
    "stt/payload/geometry-meets-tile",
    "A feature's box meets its tile, or the buffer around it. It may reach beyond.",
    why="The feature is not fetched for views of the place where it lies.",
    fix_data=f"The features are still stored, but under the wrong tiles. {fixes.REBUILD}",
    fix_code="Assign features to Web Mercator tiles with y counted from the north, from the coordinates "
    "that you store.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
SCHEMA_METADATA = Requirement(
    "stt/payload/schema-metadata",
    "A CORE schema's `stt:layer`, `stt:geometry` and `stt:has_triangles` agree with the frame's layer name, "
    "the geometry's name and the presence of triangles.",
    why="Tools that read the Arrow table alone go by these keys.",
    fix_data=fixes.HARMLESS,
    fix_code="Derive stt:layer, stt:geometry and stt:has_triangles from the layer that you are writing.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
COLUMN_FITS_GEOMETRY = Requirement(
    "stt/payload/column-fits-geometry",
    "Only lines have `vertex_time`, and only polygons have `triangles` and `part_offsets`.",
    why="The column has no meaning for other geometry.",
    fix_data=f"Some readers refuse these tiles. {fixes.REBUILD}",
    fix_code="Write vertex_time only for lines, and triangles and part_offsets only for polygons.",
)
VERTEX_LISTS = Requirement(
    "stt/payload/vertex-list-lengths",
    "A feature's `vertex_time` and `vertex_value` lists are null or have one item per vertex.",
    why="Values slide onto the wrong vertices, in this feature and in all later ones.",
    fix_data=f"The values cannot be matched to their vertices. {fixes.REBUILD}",
    fix_code="Clip and simplify a feature's vertex times and values together with its vertices.",
)
MATRIX = Requirement(
    "stt/payload/value-matrix",
    "A `vertex_value_matrix` list is null or has `vb` values for each vertex in turn, and `vb` is at least "
    "1.",
    why="Values are shown at the wrong vertex or the wrong time.",
    fix_data=f"The values cannot be matched to their vertices and times. {fixes.REBUILD}",
    fix_code="Lay the matrix out vertex by vertex, with vb values for each, and keep it in step when you "
    "clip.",
)
MATRIX_ALONE = Requirement(
    "stt/payload/matrix-without-vertex-time",
    "A layer with `vertex_value_matrix` has no `vertex_time`. Older data has both, so this only warns.",
    why="The two describe time in ways that contradict each other.",
    fix_data="Older data may stay as it is, and nothing is lost. Otherwise rebuild with only one of the two "
    "columns.",
    fix_code="Leave vertex_time out of a layer that has vertex_value_matrix.",
    level=Level.SHOULD,
)
TRIANGLES = Requirement(
    "stt/payload/triangles",
    "A `triangles` list has three indices per triangle, each into its own feature's vertices across all "
    "rings.",
    why="The GPU draws other features' vertices, or reads past the buffer.",
    fix_data=f"The polygons are still stored, but their triangles are unusable. {fixes.REBUILD}",
    fix_code="Count triangle indices from the feature's own first vertex, through all its rings and parts.",
)
TRIANGLES_COVER = Requirement(
    "stt/payload/triangles-cover",
    "A feature's triangles have the area of its polygon: all of its parts, less their holes.",
    why="Renderers draw the triangles, so a part of the polygon is missing or a hole is filled.",
    fix_data="Repair any polygons that cross themselves in the source, and rebuild the dataset. The "
    "outlines are still stored, but the fill is drawn wrongly.",
    fix_code="Triangulate each part together with its holes, and offset its indices by the vertices before "
    "it.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
TRIANGLES_PARTIAL = Requirement(
    "stt/payload/triangles-partial",
    "A reader that implements `triangles-partial` triangulates a feature whose list is empty.",
    why="Every polygon without holes disappears.",
    fix_code="Triangulate a feature's ring yourself when its triangles list is empty, or stop declaring "
    "triangles-partial.",
)
TRIANGLES_FOR_HOLES = Requirement(
    "stt/payload/triangles-for-holes",
    "In a `triangles` column, only a feature with a single ring has an empty list.",
    why="Readers fill an empty list from one ring, which covers holes and drops other parts.",
    fix_data="Rebuild with triangles for these features; for stt-build, pass --no-partial-triangles. The "
    "rings are still stored.",
    fix_code="Store triangles for every feature that has more than one ring.",
    level=Level.SHOULD,
)
PROPERTY_TYPES = Requirement(
    "stt/payload/property-types",
    "A property has a name of its own and is Float64, quantized UInt16 or Int32, Utf8, a UInt16 dictionary "
    "of Utf8, or a fixed-size list of Float32 or UInt8. Any value may be null.",
    why="Readers have no way to hand other types to a renderer.",
    fix_data="Cast the source column to a number or a string, give it a name of its own, and rebuild the "
    "dataset. Until then readers cannot use the property.",
    fix_code="Convert each property to one of the permitted Arrow types, under a name of its own, and keep "
    "nulls as nulls.",
)
ATTR_QUANT = Requirement(
    "stt/payload/attribute-quantization",
    "A property is UInt16 or Int32 exactly when `qa` lists it, and then decodes to o + q * s. "
    "Both the affine and the width may change from tile to tile.",
    why="Indices are shown as values, or values on another tile's scale.",
    fix_data=f"This property's values in these tiles cannot be restored. {fixes.REBUILD}",
    fix_code="List exactly the integer properties in qa, and decode each with the affine and the width of "
    "its own tile.",
)
ATTR_AFFINE = Requirement(
    "stt/payload/attribute-affine",
    "A writer quantizes a property from its least finite value. Integers that span less than 2^31 get step "
    "1, and a column with a magnitude of 2^31 - 1 or more stays Float64.",
    why="Counts come back as fractions, and large ids as other ids.",
    fix_code="Take the offset from the least finite value, use step 1 for integers, and keep a column as "
    "Float64 when its magnitude reaches 2^31 - 1.",
)
DICTIONARIES = Requirement(
    "stt/payload/dictionaries",
    "A reader resolves a dictionary column through its own stream's dictionary, in the template or in the "
    "tail.",
    why="Keys looked up in another tile's dictionary give wrong categories.",
    fix_code="Read the dictionary from each tile's own joined stream, and do not reuse one from another "
    "tile.",
)
VECTOR_GROUPS = Requirement(
    "stt/payload/vector-groups",
    "A fixed-size list property is one vector for each feature, of Float32 or UInt8 components.",
    why="Colours and directions go to the GPU as stored.",
    fix_code="Read a fixed-size list as one vector for each row, with the list's own width and component "
    "type.",
)
PROPERTIES_STABLE = Requirement(
    "stt/payload/properties-stable",
    "A layer has the same properties, each of the same kind, in every tile. Integer widths, quantization and "
    "dictionary coding may differ.",
    why="Styles and filters work in some tiles and not in others, and upstream's validator refuses the "
    "dataset.",
    fix_data="Give each source column one type, and rebuild the dataset with the same columns in every "
    "tile. Until then styles and filters fail in some tiles.",
    fix_code="Fix each layer's properties and their kinds over the whole source, and write a column of "
    "nulls where a tile has no values.",
    basis=Basis.CONVENTION,
)
FORMS_VARY = Requirement(
    "stt/payload/forms-vary",
    "Tiles of one layer may differ in integer widths, dictionary coding and optional CORE columns.",
    why="It is lawful, but tools that join tiles into one Arrow table must first convert them.",
    fix_data="Nothing needs to change, and nothing is lost. Cast the columns to common types before you "
    "join tiles.",
    fix_code="Take widths, dictionary coding and optional columns from each tile's own schema.",
    level=Level.MAY,
)
SUMMARY_CELLS = Requirement(
    "stt/payload/summary-cells",
    "In a summary tile, each id is an H3 or Quadbin cell at the resolution that the tier gives for the zoom.",
    why="Clients draw the cell from its id, so other ids leave the map blank.",
    fix_data="Correct metadata.summary_tier if it misstates the scheme or the resolutions. Otherwise "
    "rebuild the summary tier; the raw tiles are not affected.",
    fix_code="Use the cell's own 64-bit index as the id, at the resolution that summary_tier gives for the "
    "zoom.",
)
SUMMARY_LAYER = Requirement(
    "stt/payload/summary-layer",
    "A summary tile holds a point layer with the tier's layer name and a numeric `count`.",
    why="Clients look the aggregates up by these names.",
    fix_data="Correct metadata.summary_tier.layer_name if it misnames the layer. Otherwise rebuild the "
    "summary tier; the raw tiles are not affected.",
    fix_code="Write each summary tile as a point layer with the tier's layer name and a numeric count.",
)
TEMPORAL_METADATA = Requirement(
    "stt/10.7/temporal-keys-not-stored",
    "The `visgl:temporal-*` field metadata is added by decoders and never stored.",
    why="A stored origin can contradict the column, and it changes the content address.",
    fix_data=f"The times are intact, but readers may apply the stored origin to them. {fixes.REBUILD}",
    fix_code="Strip the visgl:temporal-* keys from field metadata before you write a schema.",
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
