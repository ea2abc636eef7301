"""The dggs block (§5), with what §9 says of stores."""

from reference.requirement import Basis, Level, Requirement

BLOCK = Requirement(
    "mortie/5/dggs-block",
    "The group that holds the cell arrays has a dggs object in its attributes.",
    why="Nothing else tells a reader that the coordinate holds morton words.",
)
GRID_NAME = Requirement(
    "mortie/5/grid-name",
    "The grid is named morton, and never healpix with an indexing scheme.",
    why="A reader that knows healpix would take the words for NESTED ids and misplace every cell.",
    must_refuse=True,
)
COORDINATE = Requirement(
    "mortie/5/coordinate",
    "The dggs block names morton as its coordinate.",
    why="A reader would take its cells from another array, or find none.",
)
COORDINATE_ARRAY = Requirement(
    "mortie/5/coordinate-array",
    "The text implies an array named morton but does not demand one. zagg leaves it out of windowed leaves.",
    why="A reader that does not derive the words from the leaf's id finds no coordinate.",
    level=Level.MAY,
    basis=Basis.READING,
)
CONVENTION_ENTRY = Requirement(
    "mortie/5/convention-entry",
    "zarr_conventions is a list with an entry of UUID 3e22156d-ea9e-4e01-95fe-e3809a4b41e7, at any place.",
    why="Readers may recognise the convention by this UUID alone.",
)
NO_KIND_FIELD = Requirement(
    "mortie/5/no-kind-field",
    "The dggs block has no kind or resolution field: each word carries its own kind.",
    why="Readers never consult such a field, so it can only mislead.",
    level=Level.SHOULD,
)
REFINEMENT_LEVEL = Requirement(
    "mortie/5/refinement-level",
    "A refinement_level in the dggs block is the order of the group's cells.",
    why="A reader that sizes or selects cells by it works at the wrong order.",
    basis=Basis.CONVENTION,
)
KEY_SPELLING = Requirement(
    "mortie/5/key-spelling",
    "The dggs block spells its other keys as the zarr dggs convention does, such as semi_major_axis. zagg "
    "up to 0.58 wrote semimajor_axis, so this only warns.",
    why="A reader of that convention does not find the value, and fails or falls back on a sphere.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
ELLIPSOID = Requirement(
    "mortie/5/ellipsoid",
    "Where the latitude is authalic-wgs84, an ellipsoid in the dggs block has the dimensions of WGS84.",
    why="A reader that converts latitudes by the stated ellipsoid misplaces the cells.",
    level=Level.SHOULD,
    basis=Basis.CONVENTION,
)
LATITUDE_MARKER = Requirement(
    "mortie/5/latitude-marker",
    "The dggs block records its latitude convention. Only stores older than the text are excused; since "
    "nothing tells them apart, an absent marker is a warning.",
    why="A reader has to guess, and a wrong guess moves every cell by up to 14 km.",
    level=Level.SHOULD,
)
LATITUDE_WRITTEN = Requirement(
    "mortie/5/writer-records-latitude",
    "A writer records the convention that it used, the default one too.",
    why="Readers take an unmarked store for a legacy one, and move every cell by up to 14 km.",
)
LATITUDE_TOKEN = Requirement(
    "mortie/5/latitude-token",
    "The latitude marker is authalic-wgs84 or geodetic-spherical.",
    why="A reader cannot tell which partition of the sphere the words belong to.",
)
ONE_CONVENTION = Requirement(
    "mortie/9/one-convention",
    "A store uses one latitude convention throughout, and a reader refuses to combine covers across the two.",
    why="The same word means places up to 14 km apart in different leaves.",
    must_refuse=True,
)
PRODUCT_CONVENTIONS = Requirement(
    "mortie/9/product-conventions",
    "Each product is a dataset of its own, so products under one root may differ in latitude convention.",
    why="Their cells do not correspond, so they cannot be joined by word.",
    level=Level.MAY,
    basis=Basis.READING,
)
