"""What the rules of one *.zarr know of it."""

from dataclasses import dataclass, field

from conformance.validate.hive.contents import Contents
from conformance.validate.hive.site import Part, Site, after_fault
from reference.mortie.hive.documents import Document
from reference.mortie.hive.manifest import Manifest

REST = "The rest of a leaf, overview or column"
REST_AFTER_FAULT = after_fault(REST)


@dataclass
class Zarr:
    """Its rules fill in the fields that have defaults."""

    product: Site
    manifest: Manifest
    path: str
    shard: str
    shallow: bool
    data: Site
    """The folder that holds its groups: itself, until its current version is entered."""
    contents: Contents
    metadata: Document = field(default_factory=dict)
    """The zarr.json of `data`."""
    stamp: Document = field(default_factory=dict)
    is_stamped: bool = False
    recorded_hashes: dict[str, str] = field(default_factory=dict)
    """The content hashes in its stats sidecar, which is the only place for them before zagg 0.61."""
    label: str | None = None
    """The window in its name: `all` for all of time, and None if it is not known."""


@dataclass
class ZarrPart(Part):
    zarr: Zarr
