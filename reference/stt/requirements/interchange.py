"""The bundle (section 13, a draft) and the STAC Item (section 10.3)."""

from reference.requirement import Level, Requirement
from reference.stt import fixes

BUNDLE_MAGIC = Requirement(
    "stt/13/magic",
    "A bundle starts with STTB, version 1 and three zeros. A reader refuses anything else.",
    why="Another file, or a later layout, would be unpacked as this one.",
    fix_data=fixes.RESTORE_BUNDLE,
    fix_code="Check all eight bytes of a bundle's magic, and refuse any other.",
    must_refuse=True,
)
BUNDLE_HEADER = Requirement(
    "stt/13/header",
    "The header is a JSON object with the manifest and a list of objects, each with its own key, an offset "
    "and a length. A reader refuses a malformed one.",
    why="Nothing in the bundle can be found without it.",
    fix_data=fixes.RESTORE_BUNDLE,
    fix_code="Validate the header's JSON, and each object's key, offset and length, and refuse a missing, "
    "mistyped or repeated one.",
    must_refuse=True,
)
BUNDLE_TRUNCATED = Requirement(
    "stt/13/truncated",
    "The header and every object lie inside the file. A reader refuses a cut bundle when it opens it.",
    why="An interrupted download would be unpacked in part.",
    fix_data=fixes.RESTORE_BUNDLE,
    fix_code="When you open a bundle, compare the end of its header and of every object with the file's "
    "size.",
    must_refuse=True,
)
BUNDLE_KEYS = Requirement(
    "stt/13/keys",
    "Keys are relative paths with no empty, `.` or `..` segment. A reader refuses others before it resolves "
    "them.",
    why="Unpacking would write outside the chosen folder.",
    fix_data="Do not unpack this bundle. Pack it again from the dataset's folder, which is not affected.",
    fix_code="Refuse a key that is absolute or has an empty, . or .. segment, before you write any file.",
    must_refuse=True,
)
BUNDLE_LAYOUT = Requirement(
    "stt/13/layout",
    "Objects follow the header back to back, each at a multiple of 8 with zeros between: "
    "the directory first, then the packs in order.",
    why="One dataset must give one bundle, and readers map objects in place.",
    fix_data="Unpack the bundle and pack it again with a corrected tool. Nothing is lost if the unpacked "
    "dataset is valid.",
    fix_code="Write the directory and then the packs in the manifest's order, each padded with zeros to "
    "start at a multiple of 8.",
)
BUNDLE_ROUND_TRIP = Requirement(
    "stt/13/round-trip",
    "Unpacking gives back the manifest and every object byte for byte, whatever their format version.",
    why="A bundle is only a way to hand the same dataset over.",
    fix_code="Copy the manifest and the objects as bytes; do not parse the manifest and serialise it again.",
)
BUNDLE_DETERMINISTIC = Requirement(
    "stt/13/deterministic",
    "Packing the same dataset twice gives the same bytes.",
    why="Bundles are compared and cached by their hash.",
    fix_code="Take the order of objects from the manifest, not from a folder listing, and write no times in "
    "the header.",
)
BUNDLE_VERIFIED = Requirement(
    "stt/13/objects-verified",
    "Packing and unpacking check each object against the hash in its name.",
    why="Damage would be passed on under a name that vouches for the bytes.",
    fix_code="Hash each object as you copy it, and fail if the hash is not the one in its name.",
    level=Level.SHOULD,
)

STAC_SHAPE = Requirement(
    "stt/10.3/stac-shape",
    "A dataset's STAC Item has a null `datetime` beside both ends of the interval, a `links` list, "
    "and a relative link to the manifest as its `stt` asset.",
    why="STAC validators refuse the Item, or it breaks when the dataset moves.",
    fix_data=fixes.STAC,
    fix_code="Write datetime as null, both start_datetime and end_datetime, a links list, and a relative "
    "href for the stt asset.",
)
STAC_DERIVED = Requirement(
    "stt/10.3/stac-derived",
    "The Item's box, geometry, interval and `stt:` properties are those of the manifest.",
    why="A catalogue search misses the dataset or describes another.",
    fix_data=fixes.STAC,
    fix_code="Derive the STAC Item from the final manifest at every build.",
    level=Level.SHOULD,
)
