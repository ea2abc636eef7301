"""A product's morton_hive.json (§6.1, §6.3)."""

from conformance.validate.engine.rules import PASSED, Verdicts, passed, rule, starting_with
from conformance.validate.hive.site import Part, Site, after_fault
from reference.mortie.hive.documents import Document
from reference.mortie.hive.manifest import MANIFEST_NAME, Manifest, manifest_faults, parse_manifest
from reference.mortie.hive.reader import read_manifest
from reference.mortie.hive.windows import EXPLICIT
from reference.mortie.requirements import hive as rules

_BLOCKED = "Everything that depends on a product's manifest"


def check_manifest(product: Site) -> tuple[Manifest, Document] | None:
    file = _ManifestFile(product.at(MANIFEST_NAME))
    return (file.manifest, file.document) if file.apply_within_limits(_BLOCKED) else None


class _ManifestFile(Part):
    @rule(rules.MANIFEST, blocks=after_fault(_BLOCKED))
    def is_an_object(self) -> Verdicts:
        self.document = read_manifest(self.site.store, self.site.folder.rpartition("/")[0])
        yield PASSED

    @rule(
        rules.VERSION,
        rules.ORDERS,
        rules.GROUPING_VALUE,
        rules.TEMPORAL_BLOCK,
        rules.SCHEDULE,
        rules.EXPLICIT_WINDOWS,
        rules.LABEL_GRAMMAR,
        rules.RESERVED_ALL,
        blocks=after_fault(_BLOCKED),
    )
    def parses(self) -> Verdicts:
        manifest = yield from starting_with(rules.VERSION, lambda: parse_manifest(self.document))
        self.manifest: Manifest = manifest
        yield from passed(rules.VERSION, rules.ORDERS, rules.GROUPING_VALUE)
        if manifest.version > 1:
            yield from passed(rules.TEMPORAL_BLOCK, rules.SCHEDULE)
        if manifest.schedule == EXPLICIT:
            yield from passed(rules.EXPLICIT_WINDOWS, *[rules.RESERVED_ALL] * (manifest.version == 3))

    @rule(
        rules.UNWINDOWED_V1,
        rules.TEMPORAL_BLOCK,
        rules.TEMPORAL_VALUES,
        rules.QUARTERLY,
        rules.WINDOWS_DISJOINT,
        rules.ALL_IN_V2,
    )
    def has_a_sound_temporal_block(self) -> Verdicts:
        manifest = self.manifest
        yield from manifest_faults(self.document, manifest)
        if manifest.version == 1:
            yield from passed(rules.UNWINDOWED_V1)
        if manifest.windowed:
            yield from passed(rules.TEMPORAL_VALUES, rules.QUARTERLY)
        if manifest.schedule == EXPLICIT:
            yield from passed(rules.WINDOWS_DISJOINT, *[rules.ALL_IN_V2] * (manifest.version == 2))
