"""Which parts of zarr v3 are read, and their plain spelling.

Releases of zarr-python differ in the extensions and spellings that they take. So that a verdict does not, the
library is only ever given what its oldest supported release reads.
"""

import base64
import re
from typing import Any

from numcodecs.registry import codec_registry

from reference.mortie.hive.documents import Document, is_integer
from reference.mortie.requirements.leaf_data import ZARR_METADATA
from reference.requirement import Rejected, Unsupported

_REQUIRED = ("zarr_format", "shape", "data_type", "chunk_grid", "chunk_key_encoding", "fill_value", "codecs")
_FIELDS = (*_REQUIRED, "node_type", "attributes", "dimension_names", "storage_transformers")
_TYPES = re.compile(
    r"bool|u?int(8|16|32|64)|float(16|32|64)|complex(64|128)|string|(variable_length|null_terminated|raw)_bytes"
    r"|fixed_length_utf32|numpy\.(datetime|timedelta)64|structured"
)
_CODECS = re.compile(
    r"bytes|transpose|sharding_indexed|vlen-(bytes|utf8)|blosc|crc32c|gzip|zstd"
    r"|numcodecs\.(adler32|astype|bitround|blosc|bz2|crc32c?|delta|fixedscaleoffset|fletcher32|gzip"
    r"|jenkins_lookup3|lz4|lzma|packbits|pcodec|quantize|shuffle|zfpy|zlib|zstd)"
)
_OPTIONAL_CODECS = ("numcodecs.pcodec", "numcodecs.zfpy")
_NAME = re.compile(r"[a-z][a-z0-9_.-]+|[a-z][a-z0-9+.-]*://\S+")
_NUMBER_TYPE = re.compile(r"(r|u?int|float|complex)([0-9]{1,9})")


def plain_array(document: Document) -> Document:
    """Return the metadata without short-hands, and without what a reader may ignore."""
    if absent := [key for key in _REQUIRED if key not in document]:
        raise Rejected(ZARR_METADATA, f"the array's metadata lacks {', '.join(absent)}")
    for key, value in document.items():
        if key not in _FIELDS and not isinstance(value, dict):
            raise Rejected(ZARR_METADATA, f"the array's metadata has the unknown key {key!a:.80}")
        if key not in _FIELDS and not _may_ignore(value):
            raise _unread("field", key)
    for transformer in _list(document.get("storage_transformers") or [], "storage_transformers"):
        if not _may_ignore(transformer):
            raise _unread("storage transformer", _spelled_out(transformer, "storage transformer")["name"])
    return {key: document[key] for key in _FIELDS if key in document} | {
        "storage_transformers": [],
        "chunk_grid": _one_of(document["chunk_grid"], "chunk grid", "regular"),
        "chunk_key_encoding": _one_of(document["chunk_key_encoding"], "chunk key encoding", "default", "v2"),
        **_typed(_spelled_out(document["data_type"], "data type"), document["fill_value"]),
        "codecs": _codecs(document["codecs"]),
    }


def _one_of(extension: Any, kind: str, *names: str) -> Document:
    if (plain := _spelled_out(extension, kind))["name"] not in names:
        raise _unread(kind, plain["name"])
    return plain


def _typed(data_type: Document, fill: Any) -> Document:
    name = data_type["name"]
    if number := _NUMBER_TYPE.fullmatch(name):
        is_raw, bits = number[1] == "r", int(number[2])
        if not bits or (bits % 8 if is_raw else bits.bit_count() > 1):
            raise Rejected(ZARR_METADATA, f"there is no data type {name}")
        if is_raw:
            data_type = {"name": "raw_bytes", "configuration": {"length_bytes": bits // 8}}
            if isinstance(fill, list) and len(fill) != bits // 8:
                raise Rejected(ZARR_METADATA, f"fill_value does not have the {bits // 8} bytes of {name}")
    name = "variable_length_bytes" if name == "bytes" else data_type["name"]
    if not _TYPES.fullmatch(name):
        raise _unread("data type", name)
    is_octets = isinstance(fill, list) and all(is_integer(each) and 0 <= each < 256 for each in fill)
    return {
        "data_type": data_type if data_type["configuration"] else name,
        "fill_value": base64.b64encode(bytes(fill)).decode() if is_octets and "bytes" in name else fill,
    }


def _codecs(codecs: Any) -> list[Document]:
    kept = []
    for codec in _list(codecs, "codecs"):
        plain = _spelled_out(codec, "codec")
        name, options = plain["name"], plain["configuration"]
        if not _CODECS.fullmatch(name):
            # bitround loses bits when it writes, and does nothing when it reads.
            if name == "bitround" or _may_ignore(codec):
                continue
            raise _unread("codec", name)
        if name in _OPTIONAL_CODECS and (package := name.removeprefix("numcodecs.")) not in codec_registry:
            raise Unsupported(ZARR_METADATA, f"the array has the codec {name}; install the package {package}")
        if name == "bytes":
            options.setdefault("endian", "little")
        if name == "sharding_indexed":
            options |= {key: _codecs(options[key]) for key in ("codecs", "index_codecs") if key in options}
        kept.append(plain)
    return kept


def _spelled_out(extension: Any, kind: str) -> Document:
    members = extension if isinstance(extension, dict) else {"name": extension}
    name, options = members.get("name"), members.get("configuration")
    if not (isinstance(name, str) and _NAME.fullmatch(name) and isinstance(options, dict | None)):
        raise Rejected(ZARR_METADATA, f"a {kind} is not a name, with or without options", actual=extension)
    return {"name": name, "configuration": dict(options or {})}


def _list(value: Any, key: str) -> list[Any]:
    if not isinstance(value, list):
        raise Rejected(ZARR_METADATA, f"{key} is not a list", actual=value)
    return value


def _may_ignore(extension: Any) -> bool:
    return isinstance(extension, dict) and extension.get("must_understand") is False


def _unread(kind: str, name: str) -> Unsupported:
    message = f"the array has the {kind} {name!a:.80}, a zarr extension that this kit does not read"
    return Unsupported(ZARR_METADATA, f"{message}; check that array with a library that has it")
