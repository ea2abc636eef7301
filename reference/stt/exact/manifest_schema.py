"""Checks a manifest against our JSON Schemas, and says which requirement each breach belongs to."""

import json
from collections.abc import Iterator, Mapping
from functools import cache, partial
from importlib import resources
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, validators

from reference.requirement import Rejected, Requirement
from reference.stt.constants import LEGACY_FORMAT_VERSION
from reference.stt.exact.tile_meta import is_number
from reference.stt.faults import brief
from reference.stt.requirements import directory
from reference.stt.requirements import manifest as rules

Path = tuple[str | int, ...]

# The library takes 1.0 for an integer and 1e999 for a number; readers in other languages take neither.
_TYPES = Draft202012Validator.TYPE_CHECKER.redefine_many(
    {"integer": lambda _, value: type(value) is int, "number": lambda _, value: is_number(value)}
)
_BY_PATH = {
    ("capabilities",): rules.CAPABILITY_LIST,
    ("directory", "key"): rules.KEY_PATTERN,
    ("directory", "encoding"): rules.ENCODING,
    ("directory", "rootHash"): directory.PAGE_HASHES_PRESENT,
    ("directory", "pageHashes"): directory.PAGE_HASHES_PRESENT,
    ("packs", "key"): rules.KEY_PATTERN,
    ("schemas", "data"): rules.TEMPLATE_HASH,
    ("variants",): rules.VARIANTS,
}
_ESSENTIAL = ("compression", "directory", "packs", "schemas")
_MOST_BREACHES = 1000
_MOST_REMEMBERED = 2048
_LONGEST_REMEMBERED = 8192


class Breach(NamedTuple):
    path: Path
    keyword: str
    """The schema keyword that failed."""
    problem: str
    expected: str | None = None
    actual: str | None = None

    @property
    def fatal(self) -> bool:
        """Whether it leaves no safe way to read the dataset."""
        if self.path[0] == "capabilities":
            return self.keyword == "type"
        return self.path[0] in _ESSENTIAL and self.keyword != "not"

    def fault(self, otherwise: Requirement) -> Rejected:
        names = tuple(step for step in self.path if isinstance(step, str))
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.path)[1:]
        return Rejected(_BY_PATH.get(names, otherwise), f"{place} {self.problem}", self.expected, self.actual)


def manifest_breaches(document: Mapping[str, Any]) -> list[Breach]:
    legacy = document["formatVersion"] == LEGACY_FORMAT_VERSION
    return _first_at_each_path(_breaches(_validator("manifest", legacy), document, ()))


def metadata_breaches(metadata: Mapping[str, Any]) -> list[Breach]:
    return _first_at_each_path(_breaches(_validator("metadata"), metadata, ("metadata",)))


@cache
def _validator(name: str, legacy: bool = False) -> Any:
    schema = json.loads(resources.files(__package__).joinpath(f"{name}.schema.json").read_bytes())
    if legacy:
        schema["required"].remove("variants")
        del schema["properties"]["formatVersion"]
        pointer = schema["properties"]["directory"]
        del pointer["properties"]["directoryVersion"]
        pointer["then"]["required"] = ["rootLength", "pageCount", "pageEntries"]
    extend: Any = validators.extend
    keywords = {"uniqueItems": _unique_names, "properties": partial(_new_properties, set())}
    return extend(Draft202012Validator, keywords, type_checker=_TYPES)(schema)


def _new_properties(
    passed: set[tuple[int, str]], validator: Any, properties: Any, holder: Any, schema: Any
) -> Any:
    """Skip values that have passed before: the library is most of the cost of opening a small dataset."""
    for name in (name for name in properties if isinstance(holder, dict) and name in holder):
        seen, sound = (id(properties[name]), repr(holder[name])), True
        if seen not in passed:
            for error in validator.descend(holder[name], properties[name], path=name, schema_path=name):
                sound = False
                yield error
            if len(passed) >= _MOST_REMEMBERED:
                passed.clear()
            if sound and len(seen[1]) <= _LONGEST_REMEMBERED:
                passed.add(seen)


def _unique_names(validator: Any, unique: bool, items: Any, schema: Any) -> Any:
    """The library compares all pairs of items that it cannot sort; those fail their type check anyway."""
    if isinstance(items, list) and all(isinstance(item, str) for item in items):
        yield from Draft202012Validator.VALIDATORS["uniqueItems"](validator, unique, items, schema)


def _breaches(validator: Any, document: Mapping[str, Any], prefix: Path) -> Iterator[Breach]:
    for error in validator.iter_errors(document):
        path, keyword = (*prefix, *error.absolute_path), error.validator
        if keyword == "required":
            missing = (key for key in error.validator_value if key not in error.instance)
            yield from (Breach((*path, key), keyword, "is missing") for key in missing)
        elif keyword == "not":
            yield Breach(path, keyword, f"has {error.instance}, but its layout is not paged")
        else:
            expected = f"{keyword} {json.dumps(error.validator_value)}"
            yield Breach(path, keyword, "does not fit the schema", expected, brief(error.instance))


def _first_at_each_path(breaches: Iterator[Breach]) -> list[Breach]:
    """Beyond a thousand, keep only those that fault a key of the manifest or its metadata anew."""
    found: dict[tuple[Path, bool], Breach] = {}
    for breach in breaches:
        depth = None if len(found) < _MOST_BREACHES else 2 if breach.path[0] == "metadata" else 1
        found.setdefault((breach.path[:depth], breach.fatal), breach)
    return list(found.values())
