"""Files that are mostly zeros, which cost neither memory nor disk.

pack = Sparse.of(magic, Hole(2**32), blob)  # `blob` starts at len(magic) + 2**32
Dataset("stt/far-blob", {"manifest.json": manifest, key: pack})
"""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

_ZEROS = bytes(1 << 20)


@dataclass(frozen=True)
class Hole:
    length: int


@dataclass(frozen=True)
class Sparse:
    length: int
    parts: Mapping[int, bytes]
    """The bytes at each offset. They do not overlap, and all else is zero."""

    @classmethod
    def of(cls, *pieces: "bytes | Hole | Sparse") -> "Sparse":
        """Join pieces end to end."""
        length, parts = 0, dict[int, bytes]()
        for piece in pieces:
            if isinstance(piece, Sparse):
                parts |= {length + offset: data for offset, data in piece.parts.items()}
            elif not isinstance(piece, Hole):
                parts[length] = piece
            length += piece.length if isinstance(piece, Hole) else len(piece)
        return cls(length, parts)

    def __len__(self) -> int:
        return self.length

    def read(self, start: int, length: int) -> bytes:
        found = bytearray(max(0, min(length, self.length - start)))
        for offset, data in self.parts.items():
            first, stop = max(offset, start), min(offset + len(data), start + len(found))
            if first < stop:
                found[first - start : stop - start] = data[first - offset : stop - offset]
        return bytes(found)

    def chunks(self) -> Iterator[bytes]:
        """All of it in order, to feed to a hash."""
        reached = 0
        for offset, data in [*sorted(self.parts.items()), (self.length, b"")]:
            for start in range(reached, offset, len(_ZEROS)):
                yield _ZEROS[: offset - start]
            yield data
            reached = offset + len(data)

    def write(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.truncate(self.length)
            for offset, data in self.parts.items():
                file.seek(offset)
                file.write(data)


def copy_file(source: str | Path, destination: str | Path) -> None:
    """Copy a file without filling its holes."""
    with Path(source).open("rb", buffering=0) as old, Path(destination).open("wb") as new:
        length = new.truncate(os.fstat(old.fileno()).st_size)
        position = 0
        while position < length:
            try:
                position = old.seek(position, getattr(os, "SEEK_DATA", os.SEEK_SET))
            except OSError:
                return  # The rest is a hole.
            chunk = old.read(len(_ZEROS))
            if not chunk:
                return
            if chunk != _ZEROS:
                new.seek(position)
                new.write(chunk)
            position += len(chunk)
