"""Opens the `Store` at a path or URL."""

import os

from reference.address import Access, Address, is_url
from reference.storage import LocalStore, Store


def open_store(location: str | os.PathLike[str], access: Access | None = None) -> Store:
    """The folder at a path or URL. By default it asks a server for no more than a reader needs."""
    if isinstance(location, str) and is_url(location):
        return store_at(Address.parse(location), access or Access(cross_check=False))
    return LocalStore(location, bool(access and access.follow_links))


def store_at(address: Address, access: Access) -> Store:
    # Each client takes a while to load.
    if address.is_web:
        from reference.web import WebStore

        return WebStore(address, access)
    from reference.buckets import BucketStore

    return BucketStore(address, access)
