"""The bundle (section 13, a draft) and the STAC Item (section 10.3)."""

from reference.requirement import Level, Requirement

BUNDLE_MAGIC = Requirement(
    "stt/13/magic",
    "A bundle starts with STTB, version 1 and three zeros. A reader refuses anything else.",
    why="Another file, or a later layout, would be unpacked as this one.",
    must_refuse=True,
)
BUNDLE_HEADER = Requirement(
    "stt/13/header",
    "The header is a JSON object with the manifest and a list of objects, each with its own key, an offset "
    "and a length. A reader refuses a malformed one.",
    why="Nothing in the bundle can be found without it.",
    must_refuse=True,
)
BUNDLE_TRUNCATED = Requirement(
    "stt/13/truncated",
    "The header and every object lie inside the file. A reader refuses a cut bundle when it opens it.",
    why="An interrupted download would be unpacked in part.",
    must_refuse=True,
)
BUNDLE_KEYS = Requirement(
    "stt/13/keys",
    "Keys are relative paths with no empty, `.` or `..` segment. A reader refuses others before it resolves "
    "them.",
    why="Unpacking would write outside the chosen folder.",
    must_refuse=True,
)
BUNDLE_LAYOUT = Requirement(
    "stt/13/layout",
    "Objects follow the header back to back, each at a multiple of 8 with zeros between: "
    "the directory first, then the packs in order.",
    why="One dataset must give one bundle, and readers map objects in place.",
)
BUNDLE_ROUND_TRIP = Requirement(
    "stt/13/round-trip",
    "Unpacking gives back the manifest and every object byte for byte, whatever their format version.",
    why="A bundle is only a way to hand the same dataset over.",
)
BUNDLE_DETERMINISTIC = Requirement(
    "stt/13/deterministic",
    "Packing the same dataset twice gives the same bytes.",
    why="Bundles are compared and cached by their hash.",
)
BUNDLE_VERIFIED = Requirement(
    "stt/13/objects-verified",
    "Packing and unpacking check each object against the hash in its name.",
    why="Damage would be passed on under a name that vouches for the bytes.",
    level=Level.SHOULD,
)

STAC_SHAPE = Requirement(
    "stt/10.3/stac-shape",
    "A dataset's STAC Item has a null `datetime` beside both ends of the interval, a `links` list, "
    "and a relative link to the manifest as its `stt` asset.",
    why="STAC validators refuse the Item, or it breaks when the dataset moves.",
)
STAC_DERIVED = Requirement(
    "stt/10.3/stac-derived",
    "The Item's box, geometry, interval and `stt:` properties are those of the manifest.",
    why="A catalogue search misses the dataset or describes another.",
    level=Level.SHOULD,
)
