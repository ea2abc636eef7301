"""The groups and arrays of one zarr, from their metadata."""

from dataclasses import dataclass, field

from conformance.inspection.model import Document, Findings, stated
from conformance.inspection.sizes import sizes
from reference.mortie.hive.dggs import MORTON, latitude_of
from reference.mortie.hive.documents import join, object_at
from reference.mortie.hive.reader import Product, read_metadata
from reference.mortie.hive.stamps import METADATA_NAME, VERSION_PREFIX, stamp_of, version_of

_USUAL = (MORTON, "count")


@dataclass
class Inside:
    folder: str
    """The key of the zarr, or of its current version."""
    objects: dict[str, int] | None = None
    """Sizes by key from `folder`; None if the store cannot list."""
    arrays: dict[str, Document] = field(default_factory=dict)
    latitude: str | None = None

    @classmethod
    def of(cls, found: Findings, product: Product, path: str, metadata: Document) -> "Inside":
        store, stamp = product.store, stamp_of(metadata) or {}
        inside = cls(join(product.root, path))
        with found.past(inside.folder):
            inside.folder = join(inside.folder, version_of(stamp))
        if store.can_list:
            listed = ((key[len(inside.folder) + 1 :], size) for key, size in sizes(store, inside.folder))
            inside.objects = {key: size for key, size in sorted(listed) if not key.startswith(VERSION_PREFIX)}
            names = [key.rpartition("/")[0] for key in inside.objects if key.endswith(f"/{METADATA_NAME}")]
        else:
            group = str(product.manifest.cell_order)
            hashed = object_at(object_at(stamp, "content_hashes"), "arrays")
            names = sorted({group, *(f"{group}/{name}" for name in _USUAL), *hashed})
        for name in names:
            with found.past(join(inside.folder, name, METADATA_NAME)):
                node = read_metadata(store, join(inside.folder, name)) or {}
                inside.latitude = inside.latitude or latitude_of(object_at(node, "attributes"))
                if node.get("node_type") == "array":
                    inside.arrays[name] = node
        return inside

    def rows(self) -> list[Document]:
        return [_row(name, node) for name, node in self.arrays.items()]


def _row(name: str, node: Document) -> Document:
    chunk = object_at(object_at(node, "chunk_grid"), "configuration").get("chunk_shape")
    return stated(
        {
            "name": name,
            "type": _name(node.get("data_type")),
            "shape": str(node.get("shape")),
            "chunk": str(chunk),
            "codecs": _codecs(node.get("codecs")),
        }
    )


def _name(extension: object) -> str:
    return str(extension.get("name") if isinstance(extension, dict) else extension)


def _codecs(codecs: object) -> str:
    names = []
    for codec in codecs if isinstance(codecs, list) else ():
        inner = _codecs(object_at(codec, "configuration").get("codecs")) if isinstance(codec, dict) else ""
        names.append(f"{_name(codec)}({inner})" if inner else _name(codec))
    return ", ".join(names)
