"""The closed set of names in a node (§6.1), and the names that real stores add to it."""

import re
from enum import StrEnum

from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.names import ZARR_SUFFIX, sidecar_name
from reference.mortie.hive.paths import is_digit_component
from reference.mortie.hive.windows import ALL
from reference.requirement import Rejected
from reference.storage import Child


class Kind(StrEnum):
    DIGITS = "digits"
    ZARR = "zarr"
    SIDECAR = "sidecar"
    ZAGG_SIDECAR = "zagg-sidecar"
    MISNAMED_SIDECAR = "misnamed-sidecar"
    """A sidecar's name in another version or under another schedule."""
    SYSTEM_FILE = "system-file"
    UNKNOWN = "unknown"


_DECLARED = ("stats", "shardmap")
_KINDS = "(?P<kind>stats|shardmap|granules|icechunk_refs)"
_SIDECAR_FORMS = (
    re.compile(rf"{_KINDS}(_(?P<window>[^.]*))?\.json"),
    re.compile(rf"(?P<window>[^.]*)\.{_KINDS}\.json"),
)
_SUMMARY_STATS = re.compile(r"([^.]+)(\.pyramid)?\.stats\.json")
_IN_ANY_NODE = re.compile(r"((stats|moc|submap|overview)\.rollup|icechunk_refs)\.json")
_SYSTEM_FILES = re.compile(
    r"\.DS_Store|\._.+|\.localized|\.directory|Icon\r|.+:Zone\.Identifier|\.(nfs|fuse_hidden)[0-9a-f]+"
    r"|(?i:(eh)?thumbs\.db|desktop\.ini)"
)
_SYSTEM_FOLDERS = ("__MACOSX", ".AppleDouble", "@eaDir")


def classify(manifest: Manifest, child: Child) -> Kind:
    """Say what a child of a node is, by its name alone."""
    if child.is_folder:
        if is_digit_component(child.name):
            return Kind.DIGITS
        if child.name in _SYSTEM_FOLDERS:
            return Kind.SYSTEM_FILE
        return Kind.ZARR if child.name.endswith(ZARR_SUFFIX) else Kind.UNKNOWN
    if is_system_file(child.name):
        return Kind.SYSTEM_FILE
    sidecar = _SIDECAR_FORMS[0].fullmatch(child.name) or _SIDECAR_FORMS[1].fullmatch(child.name)
    if sidecar and _is_spelled_for(manifest, sidecar):
        return Kind.SIDECAR if sidecar["kind"] in _DECLARED else Kind.ZAGG_SIDECAR
    summary = _SUMMARY_STATS.fullmatch(child.name)
    if _IN_ANY_NODE.fullmatch(child.name) or (summary and is_summary_label(manifest, summary[1])):
        return Kind.ZAGG_SIDECAR
    return Kind.MISNAMED_SIDECAR if sidecar else Kind.UNKNOWN


def described_zarr(node: str, sidecar: str) -> str | None:
    """Return the name of the zarr that a sidecar describes, or None if it describes its node."""
    if _IN_ANY_NODE.fullmatch(sidecar):
        return None
    if named := _SIDECAR_FORMS[0].fullmatch(sidecar):
        return "_".join(filter(None, (node, named["window"]))) + ZARR_SUFFIX
    return sidecar.rsplit(".", 2)[0] + ZARR_SUFFIX


def is_system_file(name: str) -> bool:
    return _SYSTEM_FILES.fullmatch(name) is not None


def is_summary_label(manifest: Manifest, label: str) -> bool:
    """Whether an overview or a column can have this label: a window of the store, or all of time."""
    try:
        return label == ALL or manifest.window(label) is not None
    except Rejected:
        return False


def _is_spelled_for(manifest: Manifest, sidecar: re.Match[str]) -> bool:
    # In morton-hive/3 the stats of an all-time overview have the declared spelling too.
    if manifest.version == 3 and sidecar[0] == f"{ALL}.{sidecar['kind']}.json":
        return True
    try:
        return sidecar[0] == sidecar_name(manifest, sidecar["window"], sidecar["kind"])
    except Rejected:
        return False
