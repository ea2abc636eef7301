"""A folder that holds one input after another, which costs far less than a new folder for each."""

import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from posixpath import dirname

from conformance import wire
from conformance.fuzzing.targeted.inputs import Input
from conformance.suite.engine.case import Dataset
from reference.storage import require_inside


class Slot:
    def __init__(self, parent: Path, names: Iterator[int]) -> None:
        self._names = names
        self._path = parent / str(next(names))
        self._path.mkdir()
        self._held: Mapping[str, bytes] = {}
        self._outputs: list[Path] = []
        self._folders: set[str] = {""}
        self._spare_folders: list[Path] = []
        """Removing a folder, or making one, takes many times as long as renaming it."""

    def fill(self, given: Input) -> dict[str, str]:
        """Return the paths of the `dataset` and `output` parameters: new ones, in case a target caches."""
        self._path = self._path.rename(self._fresh_path())
        paths, files, self._outputs = {}, dict[str, bytes](), []
        for name, kind in given.operation.parameters.items():
            if kind == wire.OUTPUT:
                self._outputs.append(self._path / name)
                paths[name] = str(self._path / name)
            elif isinstance(dataset := given.arguments[name], Dataset):
                place = name + Path(dataset.name).suffix
                paths[name] = str(self._path / place)
                files |= {place + key.removeprefix(dataset.key): it for key, it in dataset.files().items()}
        self._hold(files)
        self.empty_outputs()
        return paths

    def empty_outputs(self) -> None:
        for folder in self._outputs:
            if folder.exists() and any(folder.iterdir()):
                shutil.rmtree(folder)
            folder.mkdir(exist_ok=True)

    def _hold(self, files: Mapping[str, bytes]) -> None:
        gone = [key for key in self._held if key not in files]
        for key in (key for key in files if self._held.get(key) != files[key]):
            require_inside(key)
            path = self._path / key
            if key not in self._held:
                # An object's name changes with its content.
                if spare := next((old for old in gone if dirname(old) == dirname(key)), None):
                    gone.remove(spare)
                    (self._path / spare).rename(path)
                else:
                    self._open_folder(dirname(key))
                    path.touch()
            # Emptying a file first would make some file systems write it out at once.
            with path.open("r+b", buffering=0) as file:
                file.write(files[key])
                file.truncate()
        for key in gone:
            (self._path / key).unlink()
        if gone:
            self._put_away(self._folders - _folders_of(files))
        self._held = files

    def _open_folder(self, key: str) -> None:
        if key not in self._folders:
            self._open_folder(dirname(key))
            if self._spare_folders:
                self._spare_folders.pop().rename(self._path / key)
            else:
                (self._path / key).mkdir()
            self._folders.add(key)

    def _put_away(self, folders: set[str]) -> None:
        """The deepest first. That of a parameter stays, even if it is empty."""
        for key in sorted((key for key in folders if "/" in key), reverse=True):
            self._spare_folders.append((self._path / key).rename(self._fresh_path()))
            self._folders.remove(key)

    def _fresh_path(self) -> Path:
        return self._path.with_name(str(next(self._names)))


def _folders_of(keys: Iterable[str]) -> set[str]:
    folders = set()
    for key in keys:
        while (key := dirname(key)) not in folders:
            folders.add(key)
    return folders
