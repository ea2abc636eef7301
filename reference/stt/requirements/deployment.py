"""Serving and replacing a dataset: sections 2, 6, 7 and 9.2."""

from reference.requirement import Basis, Level, Requirement

RETENTION = Requirement(
    "stt/2/retention",
    "A deploy deletes nothing that the previous manifest names.",
    why="Cached manifests and open sessions go on asking for the old objects.",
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
    level=Level.SHOULD,
)
CACHE_MANIFEST = Requirement(
    "stt/2/cache-manifest",
    "The manifest is served with a short max-age, or must be revalidated.",
    why="Clients keep seeing the old dataset after a deploy.",
    level=Level.SHOULD,
)
MEDIA_TYPES = Requirement(
    "stt/9.2/media-types",
    "The manifest, directory and packs are served as application/vnd.stt.manifest+json, "
    "application/vnd.stt.directory and application/vnd.stt.pack.",
    why="These are the types that the format means to register.",
    level=Level.SHOULD,
)
BYTE_RANGES = Requirement(
    "stt/6/byte-ranges",
    "The server answers a range request for a pack or the directory with just that range.",
    why="Each tile otherwise costs a whole pack.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
NO_CONTENT_ENCODING = Requirement(
    "stt/6/no-content-encoding",
    "Packs and the directory are served without a content encoding.",
    why="Ranges then count encoded bytes, and the directory's offsets point at the wrong ones.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
CORS = Requirement(
    "stt/6/cors",
    "The server lets pages of other origins read the dataset, by range too.",
    why="A browser cannot load the dataset from another site.",
    level=Level.SHOULD,
    basis=Basis.READING,
)
