"""Latitude conventions (§9), and the HEALPix geometry that the text relies on."""

from reference.requirement import Basis, Level, Requirement

# The conversion

ELLIPSOID = Requirement(
    "mortie/9/wgs84",
    "Latitudes convert on the WGS84 ellipsoid, whose inverse flattening is exactly 298.257223563.",
    why="Even GRS80, the nearest other ellipsoid, moves mid latitudes by a hundred times the bound.",
)
COMPUTED_ECCENTRICITY = Requirement(
    "mortie/9/computed-eccentricity",
    "The squared eccentricity is computed as f(2 - f), not read from a printed decimal.",
    why="A rounded decimal can differ in its last place from the value that other implementations use.",
    unobservable="One ulp of it moves a latitude by 3e-19 rad, which is less than binary64 can show.",
)
SERIES = Requirement(
    "mortie/9/series",
    "Each direction is a five-term sine series in radians, with fixed rational coefficients.",
    why="Other coefficients, or degrees inside the sines, give another partition of the Earth.",
    unobservable="Conformance is defined by the error bound, which any accurate method meets. "
    "A wrong coefficient that matters shows under mortie/9/forward-bound or mortie/9/inverse-bound.",
)
FORWARD_BOUND = Requirement(
    "mortie/9/forward-bound",
    "Geodetic latitude converts to authalic latitude within 1e-13 rad of the closed form.",
    why="A larger error puts positions near an edge into a different cell than other implementations do.",
)
INVERSE_BOUND = Requirement(
    "mortie/9/inverse-bound",
    "Authalic latitude converts to geodetic latitude within 1e-13 rad of the closed form.",
    why="Every centre and outline that an implementation emits carries this error.",
)
POLE_CLAMP = Requirement(
    "mortie/9/pole-clamp",
    "A latitude from -90 to 90 converts to one from -90 to 90.",
    why="One ulp beyond a pole is an invalid latitude to whatever reads it next.",
)
NO_CLAMP_OUTSIDE = Requirement(
    "mortie/9/no-clamp-outside",
    "A latitude beyond a pole is converted like any other, and is neither clamped nor refused.",
    why="Clamping turns swapped or damaged coordinates into a plausible pole.",
)
NON_FINITE = Requirement(
    "mortie/9/non-finite",
    "Both conversions return NaN and the infinities unchanged.",
    why="Arrays mark missing positions with such values, and the marks must survive.",
)
FIXED_POINTS = Requirement(
    "mortie/9/fixed-points",
    "Both conversions return exactly 0, 90 and -90 for those latitudes.",
    why="The equator and the poles lie on cell corners, where the smallest shift changes the cell.",
)

# Where the conversion applies

DEFAULT_CONVENTION = Requirement(
    "mortie/9/default-authalic",
    "When no convention is named, latitudes are treated under `authalic`.",
    why="The other convention misplaces data by up to 14 km, and nothing reports it.",
)
SPHERICAL_ESCAPE = Requirement(
    "mortie/9/spherical-escape",
    "Under `geodetic-spherical`, latitudes enter and leave the spherical kernel unconverted.",
    why="Data from before the authalic default can be read and extended only in its own convention.",
)
INGRESS = Requirement(
    "mortie/9/ingress-converts",
    "Under `authalic`, a latitude is converted forward exactly once before it is binned. "
    "The longitude is not converted.",
    why="The two conventions are unrelated partitions, so the words would name places up to 14 km away.",
)
EGRESS = Requirement(
    "mortie/9/egress-converts",
    "Under `authalic`, the latitude of a centre or corner is converted back exactly once. "
    "The longitude is not converted.",
    why="Cells would be drawn up to 14 km from the data that they hold.",
)
OTHER_SURFACES = Requirement(
    "mortie/9/every-surface-converts",
    "Every other function that takes or returns geodetic coordinates converts in the same way, "
    "and offers the same two conventions.",
    why="A cover made from a polygon would not match the points binned inside it.",
    unobservable="The text defines no result for covers, boxes or outlines, so there is none to compare.",
)
VOCABULARY = Requirement(
    "mortie/9/unknown-convention",
    "The conventions are named `authalic` and `geodetic-spherical`. The text is silent on other names.",
    why="Falling back to either convention hides a misspelling that moves every position.",
    level=Level.MAY,
    basis=Basis.READING,
)

# Position to cell

CELL_WORD = Requirement(
    "mortie/9/cell-word",
    "Binning gives a canonical word of the order and the kind that were asked for.",
    why="A word of another order or kind is not equal to the word that others make for the same place.",
    basis=Basis.READING,
)
_AGREEMENT = (
    "The text promises that implementations agree outside a band of 1e-13 rad around cell edges. "
    "That holds only if the bound covers the HEALPix step as well as the conversion."
)
CELL_ASSIGNMENT = Requirement(
    "mortie/9/cell-assignment",
    "A position is binned into a HEALPix NESTED cell that holds it or lies within 1e-13 rad of it.",
    why=f"Two programs give one position different words, so joins on the word lose rows. {_AGREEMENT}",
    basis=Basis.READING,
)
POLAR_ASSIGNMENT = Requirement(
    "mortie/9/cell-near-pole",
    "Within a degree of a pole, too, a position's cell holds it or lies within 1e-13 rad of it.",
    why=f"The textbook formulas lose half of their digits there, which is several fine cells. {_AGREEMENT}",
    basis=Basis.READING,
)
SEAM_ASSIGNMENT = Requirement(
    "mortie/9/cell-on-seam",
    "A position on the border of a base cell, or where the polar caps meet the equatorial belt, "
    "is binned into one of the cells that touch it.",
    why="Round coordinates lie on these lines, and a rounding slip there can move them by a whole base cell.",
    basis=Basis.READING,
)
LONGITUDE_TURNS = Requirement(
    "mortie/9/longitude-turns",
    "Longitudes from -180 to 360 are binned. The text sets no domain, so any result passes beyond them.",
    why="Implementations differ on whether such a longitude is wrapped, and on how exactly.",
    level=Level.MAY,
    basis=Basis.READING,
)
INVALID_POSITION = Requirement(
    "mortie/9/invalid-position",
    "The text gives no cell for a coordinate that is not finite, or for a latitude beyond a pole.",
    why="A valid word for such a position files bad data under a real place.",
    level=Level.MAY,
    basis=Basis.READING,
)

# Cell to position

CENTRE_IN_CELL = Requirement(
    "mortie/9/centre-in-cell",
    "The centre of a cell lies in that cell.",
    why="Binning the centre again would give another word.",
    basis=Basis.READING,
)
CENTRE_ACCURACY = Requirement(
    "mortie/9/centre-accuracy",
    "A centre is within 1e-13 rad of the middle of the cell's square in HEALPix face coordinates.",
    why="The text sets no accuracy for centres, but users expect that of the conversion.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
CORNERS_OF_CELL = Requirement(
    "mortie/9/corners-of-cell",
    "A cell has four corners, each a valid position. None is off by more than rounding could explain: "
    "the cell's own width, or 1e-6 rad if that is more.",
    why="The outline would be that of another place.",
    basis=Basis.READING,
)
CORNER_ACCURACY = Requirement(
    "mortie/9/corner-accuracy",
    "Each corner is within 1e-13 rad of the exact corner.",
    why="The text sets no accuracy for corners, but an outline that is off misses points binned in it.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
NOT_A_CELL = Requirement(
    "mortie/9/not-a-cell",
    "The text gives no centre or corners for a point word, or for a word that is not canonical.",
    why="Implementations differ on whether such a word is located or refused.",
    level=Level.MAY,
    basis=Basis.READING,
)
