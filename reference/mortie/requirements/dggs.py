"""The dggs block (§5), with what §9 says of stores."""

from reference.mortie import fixes
from reference.requirement import Basis, Level, Requirement

BLOCK = Requirement(
    "mortie/5/dggs-block",
    "The group that holds the cell arrays has a dggs object in its attributes.",
    why="Nothing else tells a reader that the coordinate holds morton words.",
    fix_data=f"Add the dggs object to the attributes in the group's zarr.json. {fixes.METADATA_ONLY}",
    fix_code="Write the dggs object in the attributes of the group that holds the arrays, and look for it "
    "there.",
)
GRID_NAME = Requirement(
    "mortie/5/grid-name",
    "The grid is named morton, and never healpix with an indexing scheme.",
    why="A reader that knows healpix would take the words for NESTED ids and misplace every cell.",
    fix_data="If the coordinate holds morton words, set dggs.name to morton in the group's zarr.json, and "
    "nothing is lost. If it holds NESTED ids, convert them to words first.",
    fix_code="Write the grid's name as morton, and refuse a store that names another grid.",
    must_refuse=True,
)
COORDINATE = Requirement(
    "mortie/5/coordinate",
    "The dggs block names morton as its coordinate.",
    why="A reader would take its cells from another array, or find none.",
    fix_data="Set dggs.coordinate to morton in the group's zarr.json, and give the array of words that "
    f"name. {fixes.METADATA_ONLY}",
    fix_code="Write morton as dggs.coordinate.",
)
COORDINATE_ARRAY = Requirement(
    "mortie/5/coordinate-array",
    "The text implies an array named morton but does not demand one. zagg leaves it out of windowed leaves.",
    why="A reader that does not derive the words from the leaf's id finds no coordinate.",
    fix_data="Nothing needs to change, and nothing is lost. Add a morton array if your readers do not "
    "derive the words.",
    fix_code="Where a leaf has no morton array, derive its words from the leaf's id and each cell's "
    "position.",
    level=Level.MAY,
    basis=Basis.READING,
)
CONVENTION_ENTRY = Requirement(
    "mortie/5/convention-entry",
    "zarr_conventions is a list with an entry of UUID 3e22156d-ea9e-4e01-95fe-e3809a4b41e7, at any place.",
    why="Readers may recognise the convention by this UUID alone.",
    fix_data="Add the entry with this UUID to zarr_conventions in the group's zarr.json. "
    f"{fixes.METADATA_ONLY}",
    fix_code="Write the morton entry in zarr_conventions, and find it by its UUID, not by its position.",
)
NO_KIND_FIELD = Requirement(
    "mortie/5/no-kind-field",
    "The dggs block has no kind or resolution field: each word carries its own kind.",
    why="Readers never consult such a field, so it can only mislead.",
    fix_data=f"Delete the field from the dggs block in the group's zarr.json. {fixes.METADATA_ONLY}",
    fix_code="Write no kind or resolution in the dggs block, and read each word's kind from its suffix.",
    level=Level.SHOULD,
)
REFINEMENT_LEVEL = Requirement(
    "mortie/5/refinement-level",
    "A refinement_level in the dggs block is the order of the group's cells.",
    why="A reader that sizes or selects cells by it works at the wrong order.",
    fix_data=f"Set dggs.refinement_level to the order that the group is named after. {fixes.METADATA_ONLY}",
    fix_code="Write the order of the group's cells as refinement_level, not the shard order.",
    basis=Basis.CONVENTION,
)
KEY_SPELLING = Requirement(
    "mortie/5/key-spelling",
    "The dggs block spells its other keys as the zarr dggs convention does, such as semi_major_axis. zagg "
    "up to 0.58 wrote semimajor_axis, so this only warns.",
    why="A reader of that convention does not find the value, and fails or falls back on a sphere.",
    fix_data=f"Rename the key in the group's zarr.json. {fixes.METADATA_ONLY}",
    fix_code="Spell the keys of the dggs block as the zarr dggs convention does, such as semi_major_axis.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
ELLIPSOID = Requirement(
    "mortie/5/ellipsoid",
    "Where the latitude is authalic-wgs84, an ellipsoid in the dggs block has the dimensions of WGS84.",
    why="A reader that converts latitudes by the stated ellipsoid misplaces the cells.",
    fix_data="If the data was binned on WGS84, correct dggs.ellipsoid in the group's zarr.json, and nothing "
    "is lost. Otherwise bin the source data again.",
    fix_code="Write the ellipsoid as a semi-major axis of 6378137 m and an inverse flattening of "
    "298.257223563.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
LATITUDE_MARKER = Requirement(
    "mortie/5/latitude-marker",
    "The dggs block records its latitude convention. Only stores older than the text are excused; since "
    "nothing tells them apart, an absent marker is a warning.",
    why="A reader has to guess, and a wrong guess moves every cell by up to 14 km.",
    fix_data="Find out which convention the writer used, and add it as dggs.latitude in each group's "
    f"zarr.json. {fixes.METADATA_ONLY}",
    fix_code="Write dggs.latitude in every group, and do not take its absence to mean one convention or the "
    "other.",
    level=Level.SHOULD,
)
LATITUDE_WRITTEN = Requirement(
    "mortie/5/writer-records-latitude",
    "A writer records the convention that it used, the default one too.",
    why="Readers take an unmarked store for a legacy one, and move every cell by up to 14 km.",
    fix_code="Write dggs.latitude with the convention that was used, even when that is the default.",
)
LATITUDE_TOKEN = Requirement(
    "mortie/5/latitude-token",
    "The latitude marker is authalic-wgs84 or geodetic-spherical.",
    why="A reader cannot tell which partition of the sphere the words belong to.",
    fix_data="Set dggs.latitude to authalic-wgs84 or geodetic-spherical, whichever the writer used. "
    f"{fixes.METADATA_ONLY}",
    fix_code="Write the marker as exactly authalic-wgs84 or geodetic-spherical, and do not guess at any "
    "other.",
)
ONE_CONVENTION = Requirement(
    "mortie/9/one-convention",
    "A store uses one latitude convention throughout, and a reader refuses to combine covers across the two.",
    why="The same word means places up to 14 km apart in different leaves.",
    fix_data="If a marker is merely wrong, correct it. Otherwise bin the source data of the odd leaves "
    "again under the store's convention; cells cannot be converted exactly.",
    fix_code="Compare the latitude markers before you combine leaves or covers, and refuse if they differ.",
    must_refuse=True,
)
PRODUCT_CONVENTIONS = Requirement(
    "mortie/9/product-conventions",
    "Each product is a dataset of its own, so products under one root may differ in latitude convention.",
    why="Their cells do not correspond, so they cannot be joined by word.",
    fix_data="Nothing needs to change, and nothing is lost. To join the products by word, bin one of them "
    "again from its source.",
    fix_code="Read the latitude convention of each product separately.",
    level=Level.MAY,
    basis=Basis.READING,
)
