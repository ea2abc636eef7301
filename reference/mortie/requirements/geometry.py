"""Latitude conventions (§9), and the HEALPix geometry that the text relies on."""

from reference.requirement import Basis, Level, Requirement

# The conversion

ELLIPSOID = Requirement(
    "mortie/9/wgs84",
    "Latitudes convert on the WGS84 ellipsoid, whose inverse flattening is exactly 298.257223563.",
    why="Even GRS80, the nearest other ellipsoid, moves mid latitudes by a hundred times the bound.",
    fix_code="Derive the eccentricity from the inverse flattening 298.257223563, not from GRS80 or a "
    "rounded constant.",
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
    fix_code="Convert to authalic latitude in double precision, with a series of enough terms. The arcsine "
    "of the closed form loses digits near the poles.",
)
INVERSE_BOUND = Requirement(
    "mortie/9/inverse-bound",
    "Authalic latitude converts to geodetic latitude within 1e-13 rad of the closed form.",
    why="Every centre and outline that an implementation emits carries this error.",
    fix_code="Use the inverse series, with its own coefficients and enough terms, or iterate until the "
    "change is below 1e-13 rad.",
)
POLE_CLAMP = Requirement(
    "mortie/9/pole-clamp",
    "A latitude from -90 to 90 converts to one from -90 to 90.",
    why="One ulp beyond a pole is an invalid latitude to whatever reads it next.",
    fix_code="Clamp the result to -90 and 90 when the input lies within them.",
)
NO_CLAMP_OUTSIDE = Requirement(
    "mortie/9/no-clamp-outside",
    "A latitude beyond a pole is converted like any other, and is neither clamped nor refused.",
    why="Clamping turns swapped or damaged coordinates into a plausible pole.",
    fix_code="Clamp only when the input lies from -90 to 90, and apply the series unchanged beyond that.",
)
NON_FINITE = Requirement(
    "mortie/9/non-finite",
    "Both conversions return NaN and the infinities unchanged.",
    why="Arrays mark missing positions with such values, and the marks must survive.",
    fix_code="Return a latitude that is NaN or infinite as it is, before any arithmetic.",
)
FIXED_POINTS = Requirement(
    "mortie/9/fixed-points",
    "Both conversions return exactly 0, 90 and -90 for those latitudes.",
    why="The equator and the poles lie on cell corners, where the smallest shift changes the cell.",
    fix_code="Return 0, 90 and -90 as they are, since a trip through radians can move them.",
)

# Where the conversion applies

DEFAULT_CONVENTION = Requirement(
    "mortie/9/default-authalic",
    "When no convention is named, latitudes are treated under `authalic`.",
    why="The other convention misplaces data by up to 14 km, and nothing reports it.",
    fix_code="Make authalic the default in every entry point that takes or gives a latitude.",
)
SPHERICAL_ESCAPE = Requirement(
    "mortie/9/spherical-escape",
    "Under `geodetic-spherical`, latitudes enter and leave the spherical kernel unconverted.",
    why="Data from before the authalic default can be read and extended only in its own convention.",
    fix_code="Skip the latitude conversion, in both directions, under geodetic-spherical.",
)
INGRESS = Requirement(
    "mortie/9/ingress-converts",
    "Under `authalic`, a latitude is converted forward exactly once before it is binned. "
    "The longitude is not converted.",
    why="The two conventions are unrelated partitions, so the words would name places up to 14 km away.",
    fix_code="Convert the latitude from geodetic to authalic once, just before binning. Check that no "
    "wrapper converts it too.",
)
EGRESS = Requirement(
    "mortie/9/egress-converts",
    "Under `authalic`, the latitude of a centre or corner is converted back exactly once. "
    "The longitude is not converted.",
    why="Cells would be drawn up to 14 km from the data that they hold.",
    fix_code="Convert the latitude of each centre and corner from authalic to geodetic once, just before "
    "you return it.",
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
    fix_code="Refuse a convention that you do not know. Any answer is allowed, but not a crash.",
    level=Level.MAY,
    basis=Basis.READING,
)

# Position to cell

CELL_WORD = Requirement(
    "mortie/9/cell-word",
    "Binning gives a canonical word of the order and the kind that were asked for.",
    why="A word of another order or kind is not equal to the word that others make for the same place.",
    fix_code="Encode the binned cell at the order and of the kind asked for, with zeros in the bits below "
    "that order.",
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
    fix_code="Do the whole HEALPix projection in double precision, with constants at full precision, and "
    "round down to the cell only at the end.",
    basis=Basis.READING,
)
POLAR_ASSIGNMENT = Requirement(
    "mortie/9/cell-near-pole",
    "Within a degree of a pole, too, a position's cell holds it or lies within 1e-13 rad of it.",
    why=f"The textbook formulas lose half of their digits there, which is several fine cells. {_AGREEMENT}",
    fix_code="Near a pole, compute the distance to it from the colatitude, not from 1 - sin(latitude), "
    "which cancels.",
    basis=Basis.READING,
)
SEAM_ASSIGNMENT = Requirement(
    "mortie/9/cell-on-seam",
    "A position on the border of a base cell, or where the polar caps meet the equatorial belt, "
    "is binned into one of the cells that touch it.",
    why="Round coordinates lie on these lines, and a rounding slip there can move them by a whole base cell.",
    fix_code="Choose the base cell and the position within it from the same rounded values, and clamp x and "
    "y to the face.",
    basis=Basis.READING,
)
LONGITUDE_TURNS = Requirement(
    "mortie/9/longitude-turns",
    "Longitudes from -180 to 360 are binned. The text sets no domain, so any result passes beyond them.",
    why="Implementations differ on whether such a longitude is wrapped, and on how exactly.",
    fix_code="Reduce the longitude modulo 360 degrees before you convert it to radians.",
    level=Level.MAY,
    basis=Basis.READING,
)
INVALID_POSITION = Requirement(
    "mortie/9/invalid-position",
    "The text gives no cell for a coordinate that is not finite, or for a latitude beyond a pole.",
    why="A valid word for such a position files bad data under a real place.",
    fix_code="Refuse a position that is not finite or lies beyond a pole. Any answer is allowed, but not a "
    "crash.",
    level=Level.MAY,
    basis=Basis.READING,
)

# Cell to position

CENTRE_IN_CELL = Requirement(
    "mortie/9/centre-in-cell",
    "The centre of a cell lies in that cell.",
    why="Binning the centre again would give another word.",
    fix_code="Unproject the face coordinates x + 0.5 and y + 0.5, and convert the latitude back under the "
    "convention that binning uses.",
    basis=Basis.READING,
)
CENTRE_ACCURACY = Requirement(
    "mortie/9/centre-accuracy",
    "A centre is within 1e-13 rad of the middle of the cell's square in HEALPix face coordinates.",
    why="The text sets no accuracy for centres, but users expect that of the conversion.",
    fix_code="Unproject in double precision, and near a pole compute the colatitude directly, not the "
    "arcsine of a value near 1.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
CORNERS_OF_CELL = Requirement(
    "mortie/9/corners-of-cell",
    "A cell has four corners, each a valid position. None is off by more than rounding could explain: "
    "the cell's own width, or 1e-6 rad if that is more.",
    why="The outline would be that of another place.",
    fix_code="Unproject the four corners of the cell's square in face coordinates, and keep their latitudes "
    "within -90 and 90.",
    basis=Basis.READING,
)
CORNER_ACCURACY = Requirement(
    "mortie/9/corner-accuracy",
    "Each corner is within 1e-13 rad of the exact corner.",
    why="The text sets no accuracy for corners, but an outline that is off misses points binned in it.",
    fix_code="Unproject the exact corners in double precision, with no nudge inward and no arcsine of a "
    "value near 1.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
NOT_A_CELL = Requirement(
    "mortie/9/not-a-cell",
    "The text gives no centre or corners for a point word, or for a word that is not canonical.",
    why="Implementations differ on whether such a word is located or refused.",
    fix_code="Refuse a point or a word that is not canonical, or use the cell that holds it. Any answer is "
    "allowed, but not a crash.",
    level=Level.MAY,
    basis=Basis.READING,
)
