"""A store's objects, open to damage.

HiveStore(write_store(manifest, drafts)).edit("morton_hive.json", cell_order=DROP).remove("4/1")
"""

import hashlib
import json
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any, Self

from conformance.forge.edits import Document, change
from reference.mortie.hive.bitmap import COVERAGE_NAME
from reference.mortie.hive.documents import dump
from reference.mortie.hive.stamps import METADATA_NAME, STAMP_KEY, combined_hash

_NO_SOUND_STAMP = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class HiveStore(dict[str, bytes]):
    """Each method changes the store and returns it."""

    def key(self, name: str) -> str:
        """The key that a method's argument stands for. A subclass may give its places short names."""
        return name

    def put(self, key: str, data: bytes = b"{}") -> Self:
        self[self.key(key)] = data
        return self

    def remove(self, prefix: str) -> Self:
        return self.move(prefix, None)

    def move(self, old: str, new: str | None, keep: bool = False) -> Self:
        """Rename an object or a folder, or with `keep` copy it."""
        old = self.key(old)
        inside = [key for key in self if f"{key}/".startswith(f"{old}/")]
        if not inside:
            raise KeyError(old)
        taken = {key[len(old) :]: self[key] if keep else self.pop(key) for key in inside}
        if new is not None:
            self.update({self.key(new) + rest: data for rest, data in taken.items()})
        return self

    def edit(self, key: str, /, *path: str | int, **changes: Any) -> Self:
        """Change members of the JSON object at `path`: a new value, a function of the old one, or `DROP`."""
        document = json.loads(self[self.key(key)])
        for name, new in changes.items():
            change(document, [*path, name], new)
        return self.put(key, dump(document))

    def reseal(self, key: str, data: bytes) -> Self:
        """Replace a bitmap or a chunk, and put right the size or the hashes in the stamps above it.

        A hash can be put right where its array is one plain chunk, as the reference writes it.
        """
        key = self.key(key)
        for folder in PurePosixPath(key).parents:
            metadata = str(folder / METADATA_NAME)
            with suppress(*_NO_SOUND_STAMP):
                document = json.loads(self[metadata])
                _restamp(document["attributes"][STAMP_KEY], key, self.get(key, b""), data)
                self[metadata] = dump(document)
        self[key] = data
        return self


def _restamp(stamp: Document, key: str, old: bytes, new: bytes) -> None:
    if key.endswith(f"/{COVERAGE_NAME}"):
        stamp["coverage"]["nbytes"] = len(new)
        return
    digests = stamp["content_hashes"]["arrays"]
    for name, digest in digests.items():
        if key.endswith(f"/{name}/c/0") and digest == hashlib.sha256(old).hexdigest():
            digests[name] = hashlib.sha256(new).hexdigest()
            stamp["content_hashes"]["combined"] = combined_hash(digests.values())
