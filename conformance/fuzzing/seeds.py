"""Starting inputs, taken from the golden vectors."""

import json
from collections.abc import Iterator
from typing import Any

from conformance import wire
from conformance.suite.engine.shipped import SHIPPED
from reference.files import read_folder


def arguments_of(operation: str, parameter: str) -> list[Any]:
    """Return one argument of every stored case of an operation, such as "stt/decode_directory"."""
    document = json.loads((SHIPPED / f"{operation}.json").read_bytes())
    cases = (case for group in document["groups"] for case in group["cases"])
    return [wire.decode(document["parameters"][parameter], case["input"][parameter]) for case in cases]


def datasets_of(operation: str, parameter: str) -> Iterator[dict[str, bytes]]:
    """Yield the files of each dataset folder that an operation's cases name."""
    for key in dict.fromkeys(arguments_of(operation, parameter)):
        yield read_folder(SHIPPED / key)
