"""The manifest (sections 3, 3.1, 3.2 and 9.1)."""

import base64
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from reference import units
from reference.jsontext import NotJson, parse_json
from reference.requirement import Rejected, Unsupported
from reference.stt.constants import (
    DIRECTORY_VERSION,
    FORMAT,
    FORMAT_VERSION,
    LEGACY_DIRECTORY_VERSION,
    LEGACY_FORMAT_VERSION,
    RAW_VARIANT,
    Capability,
)
from reference.stt.exact.manifest_schema import manifest_breaches, metadata_breaches
from reference.stt.exact.objects import content_hash
from reference.stt.faults import Report, brief, ignore
from reference.stt.requirements import directory
from reference.stt.requirements import manifest as rules

_EXPLAINED = {
    "path-codec": "line coordinates stored outside Arrow",
    "additive-partition": "each feature stored at one zoom only",
    "global-feature-ids": "in no registry",
}


class Pack(NamedTuple):
    key: str
    length: int


class Paging(NamedTuple):
    root_length: int
    page_count: int
    page_entries: int
    root_hash: str | None
    page_hashes: list[str] | None
    """Only formatVersion 2 may lack the hashes."""


class Pointer(NamedTuple):
    """The manifest's `directory`."""

    key: str
    length: int
    version: int
    compressed: bool
    paging: Paging | None


@dataclass(frozen=True)
class Manifest:
    document: Mapping[str, Any]
    """As parsed, faults and all."""
    format_version: int
    capabilities: frozenset[str]
    templates: Mapping[str, bytes]
    variants: Mapping[int, str] | None
    """Each variant's kind by id; None if the registry is faulty."""
    compressed: bool
    directory: Pointer
    packs: tuple[Pack, ...]
    metadata: Mapping[str, Any]
    """Without the keys whose values are mistyped or null."""


def encode_manifest(document: Mapping[str, Any]) -> bytes:
    # JSON can hold a lone surrogate only as an escape.
    text = json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False)
    return text.encode(errors="backslashreplace")


def parse_manifest(data: bytes, report: Report = ignore) -> Manifest:
    document = _parse_object(data)
    _require_format(document)
    _require_capabilities(document)
    _require_directory_version(document)
    faulty = _check_schema(document, report)
    metadata = {} if ("metadata",) in faulty else document["metadata"]
    packs = tuple(Pack(pack["key"], pack["length"]) for pack in document["packs"])
    if len({pack.key for pack in packs}) < len(packs):
        [(key, _)] = Counter(pack.key for pack in packs).most_common(1)
        report(Rejected(rules.PACKS_DISTINCT, "packs names an object twice", actual=key))
    return Manifest(
        document=document,
        format_version=document["formatVersion"],
        capabilities=frozenset(document.get("capabilities", ())),
        templates=_templates(document.get("schemas", []), report),
        variants=None if ("variants",) in faulty else _variants(document, report),
        compressed=document["compression"] == "zstd",
        directory=_pointer(document["directory"]),
        packs=packs,
        metadata={k: v for k, v in metadata.items() if ("metadata", k) not in faulty and v is not None},
    )


def _parse_object(data: bytes) -> dict[str, Any]:
    try:
        document = parse_json(data)
    except NotJson as error:
        raise Rejected(rules.JSON, f"the manifest is not JSON: {error}") from None
    if not isinstance(document, dict):
        raise Rejected(rules.JSON, "the manifest is not a JSON object", actual=brief(document))
    return document


def _stated(holder: Mapping[str, Any], key: str) -> str:
    return brief(holder[key]) if key in holder else "missing"


def _require_format(document: Mapping[str, Any]) -> None:
    if document.get("format") != FORMAT:
        raise Rejected(
            rules.FORMAT, "the manifest is not of this format", FORMAT, _stated(document, "format")
        )
    version = document.get("formatVersion")
    if type(version) is not int:
        raise Rejected(
            rules.FORMAT_VERSION,
            "formatVersion is not an integer",
            FORMAT_VERSION,
            _stated(document, "formatVersion"),
            unit=units.VERSION,
        )
    if version not in (FORMAT_VERSION, LEGACY_FORMAT_VERSION):
        message = f"the dataset is formatVersion {brief(version)}, and only 2 and 3 are implemented"
        raise Unsupported(rules.FORMAT_VERSION, message, FORMAT_VERSION, version, unit=units.VERSION)


def _require_capabilities(document: Mapping[str, Any]) -> None:
    declared = document.get("capabilities")
    names = {name for name in declared if isinstance(name, str)} if isinstance(declared, list) else set()
    if unknown := sorted(names - set(Capability)):
        named = (brief(name) + (f" ({_EXPLAINED[name]})" if name in _EXPLAINED else "") for name in unknown)
        message = f"the dataset needs capabilities that are not implemented: {', '.join(named)}"
        raise Unsupported(rules.CAPABILITY_KNOWN, message, actual=unknown)


def _require_directory_version(document: Mapping[str, Any]) -> None:
    if not isinstance(document.get("directory"), dict):
        return
    version = document["directory"].get("directoryVersion")
    legacy = document["formatVersion"] == LEGACY_FORMAT_VERSION and version == LEGACY_DIRECTORY_VERSION
    if type(version) is not int or not (legacy or version == DIRECTORY_VERSION):
        refusal = Unsupported if type(version) is int and version > DIRECTORY_VERSION else Rejected
        stated = _stated(document["directory"], "directoryVersion")
        message = f"directoryVersion is {stated}, not 6 (or 5 under formatVersion 2)"
        raise refusal(rules.DIRECTORY_VERSION, message, DIRECTORY_VERSION, stated, unit=units.VERSION)


def _check_schema(document: Mapping[str, Any], report: Report) -> set[tuple[str | int, ...]]:
    """Return the paths of the top-level and metadata keys that are faulty."""
    breaches = manifest_breaches(document)
    fatal = next((breach for breach in breaches if breach.fatal), None)
    for breach in breaches:
        if breach is not fatal:
            report(breach.fault(rules.SCHEMA))
    if isinstance(document.get("metadata"), dict):
        for breach in metadata_breaches(document["metadata"]):
            report(breach.fault(rules.METADATA_KEYS))
            breaches.append(breach)
    if fatal:
        raise fatal.fault(rules.SCHEMA)
    return {breach.path[: 2 if breach.path[0] == "metadata" else 1] for breach in breaches}


def _templates(items: list[Mapping[str, str]], report: Report) -> dict[str, bytes]:
    templates = {}
    for index, item in enumerate(items):
        try:
            data = base64.b64decode(item["data"], validate=True)
        except ValueError:
            raise Rejected(rules.TEMPLATE_HASH, f"schemas[{index}].data is not padded base64") from None
        if content_hash(data) != item["hash"]:
            message = f"schemas[{index}].data does not have its stated hash"
            raise Rejected(rules.TEMPLATE_HASH, message, item["hash"], content_hash(data), unit=units.BLAKE3)
        templates[item["hash"]] = data
    if (hashes := [item["hash"] for item in items]) != sorted(templates):
        report(
            Rejected(rules.TEMPLATES_SORTED, "schemas is unsorted or has a repeat", sorted(templates), hashes)
        )
    return templates


def _variants(document: Mapping[str, Any], report: Report) -> dict[int, str] | None:
    items = document.get("variants", [{"id": RAW_VARIANT, "kind": "raw"}])
    kinds = {item["id"]: item["kind"] for item in items}
    if len(kinds) == len(items) and kinds.get(RAW_VARIANT) == "raw":
        return kinds
    problem = "repeats an id" if len(kinds) < len(items) else "does not declare variant 0 as raw"
    report(Rejected(rules.VARIANTS, f"variants {problem}", actual=brief(items)))
    return None


def _pointer(item: Mapping[str, Any]) -> Pointer:
    paging = None
    if item.get("layout") == "paged":
        hashes = item.get("pageHashes")
        paging = Paging(
            item["rootLength"], item["pageCount"], item["pageEntries"], item.get("rootHash"), hashes
        )
        if hashes is not None and len(hashes) != paging.page_count:
            message = "pageHashes does not have one item for each page"
            raise Rejected(
                directory.PAGE_HASHES_PRESENT, message, paging.page_count, len(hashes), unit=units.PAGES
            )
    return Pointer(item["key"], item["length"], item["directoryVersion"], "encoding" in item, paging)
