"""Names beside the base folders or the products, which no reader opens and which may hide data."""

from contextlib import suppress
from itertools import islice

from conformance.validate.hive.site import Site
from reference.mortie.hive.manifest import MANIFEST_NAME
from reference.mortie.hive.names import ZARR_SUFFIX
from reference.mortie.hive.reader import read_metadata
from reference.mortie.hive.stamps import METADATA_NAME, stamp_of
from reference.requirement import Rejected
from reference.storage import Store

_KEYS_IN_A_PAGE = 1000
_ZARRS_TRIED = 5


def holds_objects(store: Store, key: str, is_folder: bool) -> bool:
    """An empty folder does not exist in an object store, so on a disk it is passed over too."""
    return not is_folder or next(store.keys(key), None) is not None


def hidden_data(site: Site) -> str | None:
    """Return a manifest or a stamped zarr in the folder. Only one page of its listing is searched."""
    keys = sorted(islice(site.store.keys(site.folder), _KEYS_IN_A_PAGE))
    zarrs = [key.rpartition("/")[0] for key in keys if key.endswith(f"{ZARR_SUFFIX}/{METADATA_NAME}")]
    for zarr in zarrs[:_ZARRS_TRIED]:
        with suppress(Rejected):
            if stamp_of(read_metadata(site.store, zarr) or {}) is not None:
                return zarr
    return next((key for key in keys if key.endswith(f"/{MANIFEST_NAME}")), None)
