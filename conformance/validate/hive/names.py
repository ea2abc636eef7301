"""The names at a product's root and in its nodes (§6.1)."""

import re
from dataclasses import dataclass

from conformance.validate.engine.rules import (
    PASSED,
    Blocked,
    Check,
    Skip,
    Verdicts,
    passed,
    rule,
    starting_with,
)
from conformance.validate.hive.site import Part, Site
from conformance.validate.hive.strays import hidden_data, holds_objects
from reference.mortie.hive.bitmap import COVERAGE_NAME
from reference.mortie.hive.ids import is_id
from reference.mortie.hive.manifest import MANIFEST_NAME, Manifest
from reference.mortie.hive.names import ZARR_SUFFIX
from reference.mortie.hive.nodes import Kind
from reference.mortie.hive.paths import node_id
from reference.mortie.hive.roots import has_manifest
from reference.mortie.layout import BASE_COMPONENTS
from reference.mortie.requirements import hive as rules
from reference.requirement import Rejected
from reference.storage import Child

_NUMBER = re.compile(r"-?[0-9]+")
_BLOCKED = "Everything below a folder that is not a node"


@dataclass
class BesideBases(Part):
    """What a product's root holds besides the folders of base cells."""

    children: list[Child]

    @rule(rules.DIGIT_PATH)
    def has_no_base_name(self) -> Verdicts:
        for name in (child.name for child in self.children if child.name in BASE_COMPONENTS):
            message = "it has a base cell's name, but is a file or a link and not a folder"
            yield Check(True, message, at=self.site.at(name), things=0)
            self.site.summary.excused.add(name)

    @rule(rules.DIGIT_PATH, rules.STRAY_DATA, rules.ROOT_EXTRA)
    def is_in_the_layout(self) -> Verdicts:
        store, named = self.site.store, (MANIFEST_NAME, COVERAGE_NAME, *BASE_COMPONENTS)
        for name, is_folder in self.children:
            here = self.site.at(name)
            if is_folder and (hidden := hidden_data(here)):
                # A folder with a node's or a leaf's name was meant to be read; another may be a spare copy.
                is_node = _is_named_as_folder(name) and not has_manifest(store, here.folder)
                message = "it holds hive data, but is not the folder of a base cell"
                broken = rules.DIGIT_PATH if is_node else rules.STRAY_DATA
                yield Check(True, message, actual=hidden, of=broken, at=here, things=0)
                yield Skip("Hive data in folders that no reader opens")
            elif name not in named and holds_objects(store, here.folder, is_folder):
                message = "the layout does not name it, and it was not read"
                yield Check(True, message, of=rules.ROOT_EXTRA, at=here, things=0)
        yield from passed(rules.STRAY_DATA, rules.ROOT_EXTRA)


def admits(product: Site, manifest: Manifest, node: str, child: Child, kind: Kind, has_objects: bool) -> bool:
    """Check one name in a node, and say whether it is a zarr or a node to go on with."""
    path, shard = f"{node}/{child.name}", node.replace("/", "")
    subject = {Kind.ZARR: _Name, Kind.DIGITS: _Digits}.get(kind, _Other)
    is_sound = subject(product.at(path, shard), manifest, path, shard, child, kind, has_objects).apply()
    return is_sound and subject is not _Other


@dataclass
class _Name(Part):
    manifest: Manifest
    path: str
    shard: str
    """What the node that holds it spells."""
    child: Child
    kind: Kind
    has_objects: bool
    """False where it may be an empty folder."""

    @rule(rules.NODE_INVARIANT)
    def is_known(self) -> Verdicts:
        if self.kind is not Kind.UNKNOWN:
            yield PASSED
        elif self.child.is_folder or _is_named_as_folder(self.child.name):
            as_folder = "the folder's name is neither digits from 1 to 4 nor *.zarr"
            yield Check(
                True, as_folder if self.child.is_folder else "it has a folder's name, but is a file or a link"
            )
            yield Skip(_BLOCKED)
            self.site.summary.excused.add(self.shard)
        else:
            yield Check(True, "it is a file or a link whose name is not that of a declared sidecar")


class _Digits(_Name):
    @rule(rules.DIGIT_PATH, rules.GROUPING_REMAINDER, blocks=_BLOCKED)
    def spell_a_node(self) -> Verdicts:
        try:
            yield from starting_with(rules.DIGIT_PATH, lambda: node_id(self.path, self.manifest.grouping))
        except Rejected:
            if not (self.has_objects or holds_objects(self.site.store, self.site.folder, True)):
                raise Blocked from None
            spelled = self.shard + self.child.name
            self.site.summary.excused.add(spelled if is_id(spelled) else self.shard)
            raise
        yield PASSED


class _Other(_Name):
    @rule(rules.ZAGG_SIDECAR)
    def is_declared(self) -> Verdicts:
        message = "it is one of zagg's own sidecars, which the text does not declare"
        yield Check(self.kind is Kind.ZAGG_SIDECAR, message)

    @rule(rules.SYSTEM_FILE)
    def is_no_system_file(self) -> Verdicts:
        yield Check(self.kind is Kind.SYSTEM_FILE, "an operating system left it here; delete it")

    @rule(rules.SIDECAR_NAME, rules.WINDOW_ONLY_SIDECAR_NAME)
    def is_spelled_for_this_store(self) -> Verdicts:
        version, schedule = self.manifest.version, self.manifest.schedule
        message = f"it is no sidecar's name in morton-hive/{version}, schedule {schedule}"
        spelling = rules.WINDOW_ONLY_SIDECAR_NAME if version == 3 else rules.SIDECAR_NAME
        yield Check(self.kind is Kind.MISNAMED_SIDECAR, message, of=spelling)


def _is_named_as_folder(name: str) -> bool:
    return name.endswith(ZARR_SUFFIX) or _NUMBER.fullmatch(name) is not None
