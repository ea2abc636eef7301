"""Serving and replacing a dataset: sections 2, 6, 7 and 9.2."""

from reference.requirement import Basis, Level, Requirement
from reference.stt import fixes

RETENTION = Requirement(
    "stt/2/retention",
    "A deploy deletes nothing that the previous manifest names.",
    why="Cached manifests and open sessions go on asking for the old objects.",
    fix_data="Put back the objects that the previous manifest names, and keep them until cached copies of "
    "it have expired. The new dataset is not affected.",
    fix_code="Upload the new objects, then the manifest, and delete old objects only after cached manifests "
    "have expired.",
)
GARBAGE_COLLECTION = Requirement(
    "stt/2/garbage-collection",
    "An object is deleted only when the current manifest does not name it and it has outlived every cached "
    "manifest and session. After a full republish, pruning waits that long too.",
    why="A session that is still open loses its tiles.",
    unobservable="It depends on the history of deploys and the length of sessions, which a dataset does not "
    "record.",
)
CACHE_IMMUTABLE = Requirement(
    "stt/2/cache-immutable",
    "Packs and the directory are served as immutable, with a long max-age.",
    why="Their bytes never change, and without the header every read may go to the origin.",
    fix_data='Set Cache-Control to "public, max-age=31536000, immutable" for packs/ and index/. '
    f"{fixes.SERVER_ONLY}",
    fix_code="Serve packs and the directory with a long max-age and immutable.",
    level=Level.SHOULD,
)
CACHE_MANIFEST = Requirement(
    "stt/2/cache-manifest",
    "The manifest is served with a short max-age, or must be revalidated.",
    why="Clients keep seeing the old dataset after a deploy.",
    fix_data='Set Cache-Control to "max-age=60, must-revalidate" for manifest.json, and purge it from the '
    f"CDN. {fixes.SERVER_ONLY}",
    fix_code="Serve the manifest with a short max-age, or with no-cache.",
    level=Level.SHOULD,
)
MANIFEST_REFETCHED = Requirement(
    "stt/2/manifest-refetched",
    "A reader that opens a dataset afresh fetches its manifest again, unless the server let it be cached.",
    why="The manifest is the one object that changes, so a copy that is kept hides every later deploy.",
    fix_code="Cache packs and directories by their keys, but follow Cache-Control for the manifest.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
MEDIA_TYPES = Requirement(
    "stt/9.2/media-types",
    "The manifest, directory and packs are served as application/vnd.stt.manifest+json, "
    "application/vnd.stt.directory and application/vnd.stt.pack.",
    why="These are the types that the format means to register.",
    fix_data=f"Set Content-Type to the expected value for these objects. {fixes.SERVER_ONLY}",
    fix_code="Serve each kind of object with the format's own Content-Type.",
    level=Level.SHOULD,
)
BYTE_RANGES = Requirement(
    "stt/6/byte-ranges",
    "The server answers a range request for a pack or the directory with just that range.",
    why="Each tile otherwise costs a whole pack.",
    fix_data=f"Turn on range requests for packs/ and index/ at the server and the CDN. {fixes.SERVER_ONLY}",
    fix_code="Answer a Range request with status 206 and just those bytes.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
NO_CONTENT_ENCODING = Requirement(
    "stt/6/no-content-encoding",
    "Packs and the directory are served without a content encoding.",
    why="Ranges then count encoded bytes, and the directory's offsets point at the wrong ones.",
    fix_data="Turn off compression of .sttp and .sttd files at the server and the CDN, and upload them "
    f"without a Content-Encoding. {fixes.SERVER_ONLY}",
    fix_code="Serve packs and the directory as they are stored, with no Content-Encoding.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
CORS = Requirement(
    "stt/6/cors",
    "The server lets pages of other origins read the dataset, by range too.",
    why="A browser cannot load the dataset from another site.",
    fix_data="Add a CORS rule that allows GET and the Range header from the sites that show the data. "
    f"{fixes.SERVER_ONLY}",
    fix_code="Send Access-Control-Allow-Origin, and allow the Range header in preflight requests.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
