"""Serves a Python file of plain functions over the protocol: `python host.py FILE` or `--builtin NAME`.

It runs under the target's own interpreter (3.9 or later), so it uses only the standard library.
"""

from __future__ import annotations

import importlib
import importlib.util
import json
import os
import pkgutil
import sys
import traceback
from array import array
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import IO, Any

HERE = Path(__file__).resolve().parent
PROTOCOL = 1
Reply = dict[str, Any]


def load_file(name: str, path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def load_builtin(name: str) -> dict[str, Any]:
    """Return the names in an adapter and, if it is a package, in its modules."""
    load_file("conformance_adapters", HERE / "adapters" / "__init__.py")
    adapter = importlib.import_module(f"conformance_adapters.{name}")
    names: dict[str, Any] = {}
    for child in pkgutil.iter_modules(getattr(adapter, "__path__", [])):
        if not child.name.startswith("_"):
            names.update(vars(importlib.import_module(f"{adapter.__name__}.{child.name}")))
    return {**names, **vars(adapter)}


def load_target(arguments: list[str]) -> dict[str, Any]:
    names = load_file("conformance_names", HERE.parents[1] / "mortie_stt_conformance" / "names.py")
    if arguments[0] == "--builtin":
        names.claim()
        return load_builtin(arguments[1])
    names.give_way()
    path = Path(arguments[0]).resolve()
    sys.path.insert(0, str(path.parent))
    # Its folder is not ours to write in.
    sys.dont_write_bytecode = True
    return {"NAME": path.stem, **vars(load_file("conformance_target", path))}


def describe(error: BaseException) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
    frames = [frame for frame in frames if not frame.filename.startswith("<frozen")]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


class Host:
    def __init__(self, names: dict[str, Any], signatures: dict[str, Any]) -> None:
        self.wire = load_file("conformance_wire", HERE.parent / "wire.py")
        self.names = names
        self.signatures = signatures
        rejects = names.get("REJECTS", (ValueError, OverflowError))
        self.rejects = tuple(rejects) if isinstance(rejects, (list, set, tuple)) else (rejects,)
        if not all(isinstance(each, type) and issubclass(each, BaseException) for each in self.rejects):
            raise TypeError("REJECTS must be a tuple of exception classes")
        if isinstance(names.get("CAPABILITIES"), str):
            raise TypeError("CAPABILITIES must be a list of names")

    def hello(self) -> Reply:
        functions = {name: value for name, value in self.names.items() if callable(value)}
        offered = [name for name in functions if name.split("__")[0] in self.signatures]
        own = [
            name for name in functions if getattr(functions[name], "__module__", "") == "conformance_target"
        ]
        reply = {
            "protocol": PROTOCOL,
            "name": str(self.names.get("NAME", "")),
            "version": str(self.names.get("VERSION", "")),
            "operations": offered,
            "ignored": [name for name in own if name not in offered],
            "columns": sys.byteorder == "little",
        }
        if "CAPABILITIES" in self.names:
            reply["capabilities"] = list(self.names["CAPABILITIES"])
        if isinstance(self.names.get("LIMITS"), dict):
            limits = self.names["LIMITS"].items()
            reply["limits"] = {str(name): each if type(each) is int else str(each) for name, each in limits}
        return reply

    def run(self, request: Reply) -> Reply:
        if "columns" in request:
            return self.run_columns(request)
        function = self.names[request["operation"]]
        signature = self.signatures[request["operation"].split("__")[0]]
        rows = [
            [self.wire.decode(kind, item[name]) for name, kind in signature["parameters"].items()]
            for item in request["items"]
        ]
        if getattr(function, "batched", False):
            results = self.call_batched(function, rows, signature["result"])
        else:
            results = [self.call(function, row, signature["result"]) for row in rows]
        return {"id": request["id"], "results": results}

    def run_columns(self, request: Reply) -> Reply:
        """Any outcome but a u64 for each row gives null, and the runner then asks again item by item."""
        function = self.names[request["operation"]]
        parameters = self.signatures[request["operation"].split("__")[0]]["parameters"]
        given = {name: array("d", b64decode(text)).tolist() for name, text in request["columns"].items()}
        rows = max(map(len, given.values()))
        for name, form in request["shared"].items():
            given[name] = [self.wire.decode(parameters[name], form)] * rows
        columns = [given[name] for name in parameters]
        try:
            batched = getattr(function, "batched", False)
            results = array("Q", list(function(*columns) if batched else map(function, *columns)))
        except BaseException:
            return {"id": request["id"], "column": None}
        return {"id": request["id"], "column": b64encode(results).decode() if len(results) == rows else None}

    def call(self, function: Callable[..., Any], row: list[Any], kind: Any) -> Reply:
        try:
            value = function(*row)
        # A panic in a Rust extension derives from BaseException.
        except BaseException as error:
            return self.failure(error)
        return self.success(value, kind)

    def call_batched(self, function: Callable[..., Any], rows: list[list[Any]], kind: Any) -> list[Reply]:
        """Call with whole columns; after an exception, halve them to find the rows that raise it."""
        try:
            values = list(function(*([row[index] for row in rows] for index in range(len(rows[0])))))
        except BaseException as error:
            if len(rows) == 1:
                return [self.failure(error)]
            halves = rows[: len(rows) // 2], rows[len(rows) // 2 :]
            results = [result for half in halves for result in self.call_batched(function, half, kind)]
            if all("ok" in result for result in results):
                results[0] = {"error": f"{describe(error)}, in a batch of {len(rows)} but in neither half"}
            return results
        if len(values) != len(rows):
            return [{"error": f"the function returned {len(values)} results for {len(rows)} cases"}] * len(
                rows
            )
        return [self.success(value, kind) for value in values]

    def success(self, value: Any, kind: Any) -> Reply:
        try:
            form = self.wire.encode(kind, value)
            # Only a value of the type json, or a lone integer, can still be beyond JSON.
            if kind == "int" or "json" in str(kind):
                json.dumps(form, allow_nan=False)
        except Exception as error:
            return {"error": f"the function's result cannot be sent: {error}"}
        return {"ok": form}

    def failure(self, error: BaseException) -> Reply:
        if isinstance(error, NotImplementedError):
            return {"unsupported": str(error)}
        if isinstance(error, self.rejects):
            return {"rejected": f"{type(error).__name__}: {error}"}
        return {"error": describe(error)}


def take_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Move the protocol to private descriptors, out of reach of a library that prints or reads."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def send(stream: IO[bytes], reply: Reply) -> None:
    # What a function printed belongs to this request.
    with suppress(Exception):
        sys.stdout.flush()
        sys.stderr.flush()
    stream.write(json.dumps(reply, separators=(",", ":"), check_circular=False).encode())
    stream.write(b"\n")
    stream.flush()


def main() -> None:
    requests, replies = take_streams()
    # This folder's modules must not shadow the target's.
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != HERE]
    signatures = json.loads(requests.readline())["operations"]
    try:
        host = Host(load_target(sys.argv[1:]), signatures)
        send(replies, host.hello())
    except BaseException as error:
        send(replies, {"error": describe(error)})
        return
    for line in requests:
        send(replies, host.run(json.loads(line)))


if __name__ == "__main__":
    main()
