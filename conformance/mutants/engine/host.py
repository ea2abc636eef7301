"""A target that can become any variant: `python -m conformance.mutants.engine.host [NAME]`.

Besides the protocol it takes `{"type": "become", "variant": NAME}`, which saves a start for each mutant.
"""

import ast
import importlib
import json
import sys
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType
from typing import Any

from conformance.mutants.engine.catalogue import variants
from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Variant
from conformance.targets.host import Host, describe, send, take_streams
from reference.catalogue import SPECIFICATIONS

_EXACT = "conformance.targets.adapters.exact"
_INDEX = "conformance.suite.engine.index"


def _neighbourhood(module: str) -> tuple[str, ...]:
    """The packages that may hold a name from this module, and so are imported anew with it."""
    for spec in SPECIFICATIONS:
        kinds = ("mortie", "hive") if spec == "mortie" else (spec,)
        packages = (f"reference.{spec}", *(f"conformance.suite.{kind}" for kind in kinds))
        if module.startswith(packages):
            return (*packages, _INDEX, _EXACT)
    raise ImportError(f"{module} belongs to neither specification's reference or suite")


class _EditedLoader(SourceFileLoader):
    edits: Sequence[Edit] = ()

    def get_code(self, fullname: str) -> CodeType:
        tree = ast.parse(self.get_source(fullname) or "")
        for edit in self.edits:
            edit.apply(tree)
        return compile(tree, self.path, "exec")


class _Editor(MetaPathFinder):
    def __init__(self) -> None:
        self.edits: defaultdict[str, list[Edit]] = defaultdict(list)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in self.edits else None
        if spec and spec.origin:
            spec.loader = loader = _EditedLoader(name, spec.origin)
            loader.edits = self.edits[name]
        return spec

    def load(self, variant: Variant) -> dict[str, Any]:
        """Return the names of the target `exact`, as the variant changes them."""
        touched = {*self.edits, *(edit.module_name for edit in variant.edits)}
        stale = tuple(package for module in touched for package in _neighbourhood(module))
        self.edits.clear()
        for edit in variant.edits:
            self.edits[edit.module_name].append(edit)
        for name in [name for name in sys.modules if name.startswith(stale)]:
            del sys.modules[name]
        for name in self.edits:
            importlib.import_module(name)
        names = {**vars(importlib.import_module(_EXACT)), "NAME": variant.name}
        # `exact` loads an operation when first asked, but an edit that breaks an import must fail here.
        index = importlib.import_module(_INDEX)
        names |= {name: index.operation_named(name).answer for name in index.signatures()}
        for wrap in variant.wraps:
            names[wrap.operation.name] = partial(wrap.function, names[wrap.operation.name])
        return names


def main() -> None:
    requests, replies = take_streams()
    known, editor = variants(), _Editor()
    sys.meta_path.insert(0, editor)
    signatures = json.loads(requests.readline())["operations"]
    first = editor.load(known[sys.argv[1]]) if sys.argv[1:] else vars(importlib.import_module(_EXACT))
    host = Host(first, signatures)
    send(replies, host.hello())
    for request in map(json.loads, requests):
        if request["type"] != "become":
            send(replies, host.run(request))
            continue
        try:
            host = Host(editor.load(known[request["variant"]]), signatures)
            send(replies, {"id": request["id"]})
        except Exception as error:
            send(replies, {"id": request["id"], "error": describe(error)})


if __name__ == "__main__":
    main()
