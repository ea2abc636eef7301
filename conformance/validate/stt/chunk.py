"""Checks a few megabytes of tiles together: their blobs, their frames, and their entries' claims."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from blake3 import blake3

from conformance.report.findings import Findings, Severity
from conformance.validate.engine.rules import (
    Check,
    Subject,
    Verdicts,
    rule,
)
from conformance.validate.stt.claims import Claims
from conformance.validate.stt.geometry import Geometry
from conformance.validate.stt.layers import Traits
from conformance.validate.stt.places import bytes_picture
from conformance.validate.stt.schemas import Schemas, layout_of
from conformance.validate.stt.statistics import digest_features, measure, summary_resolutions
from conformance.validate.stt.summary import Context, Recurring, Spot, Summary, keep_first
from conformance.validate.stt.tessellation import Tessellation
from conformance.validate.stt.tiles import Head, Tiles
from conformance.validate.stt.values import ListColumns, Times
from reference.limits import OverLimit
from reference.requirement import Rejected, Requirement
from reference.stt.constants import Capability, GeometryKind
from reference.stt.exact.compression import open_blob
from reference.stt.exact.streams import Overpadded
from reference.stt.fast.blobs import open_blobs
from reference.stt.fast.columns import Columns, decode_tiles
from reference.stt.fast.grouping import Outcome, frame_faults
from reference.stt.fast.screen import WORTH_SCREENING, Mask
from reference.stt.features import NUMBER
from reference.stt.requirements import frame, objects, payload
from reference.stt.requirements.manifest import UNKNOWN_EXTENSION

UNDECODED = "The later checks of a tile that cannot be decoded."


@dataclass
class Chunk(Subject):
    findings: Findings
    tiles: Tiles
    data: bytes
    start: int
    """The byte of the pack at which `data` starts."""
    head: Head
    context: Context
    summary: Summary
    is_echo: bool

    def check(self) -> None:
        tiles, context, findings, summary = self.tiles, self.context, self.findings, self.summary
        if self.is_echo:
            self.findings, self.summary = Findings(), Summary()
        self.migrated = self.head.migrated or context.legacy
        self.refused, self.traits = np.zeros(len(tiles), np.bool_), Traits(len(tiles))
        self.found: list[Columns] = []
        self.apply()
        if context.shallow:
            return
        is_summary = np.isin(tiles.entries.variant_id, context.summary_variants)
        summary_blobs = np.logical_or.reduceat(is_summary, tiles.firsts)
        for columns in self.found:
            self._check_layers(columns, summary_blobs)
        live = ~self.refused[tiles.owners]
        summary.decoded += int(live.sum())
        Claims(findings, tiles, self.traits, live, context).apply(int(live.sum()))
        if context.digests_features:
            summary.feature_digests.append(replace(tiles.entries, mark=self.traits.digest[tiles.owners]))

    @rule(objects.CRC, objects.ZSTD_FRAME, objects.BLOB_BOUNDED, objects.BLOB_SIZE)
    def blobs(self) -> Verdicts:
        tiles, compressed = self.tiles, self.context.compressed
        starts = tiles.offsets - self.start
        blobs = [
            self.data[a:b] for a, b in zip(starts.tolist(), (starts + tiles.lengths).tolist(), strict=True)
        ]
        checksums = tiles.entries.crc32c[tiles.firsts].tolist()
        self.payloads = [p or b"" for p in open_blobs(blobs, tiles.sizes.tolist(), checksums, compressed)]
        for blob in (blob for blob, found in enumerate(self.payloads) if not found):
            faults: list[Rejected] = []
            try:
                self.payloads[blob] = open_blob(blobs[blob], tiles.blob(blob), compressed, faults.append)
            except (Rejected, OverLimit) as refusal:
                yield from self._refused(blob, refusal, blobs[blob], "blob")
                if getattr(refusal, "requirement", None) is not objects.CRC:
                    yield Check(False, of=objects.CRC)
            yield from (self._fault(blob, fault, b"") for fault in faults)
        yield self._passed()
        if len(twins := np.flatnonzero(tiles.twins[tiles.firsts])):
            hashes = np.frombuffer(b"".join(blake3(blobs[blob]).digest(8) for blob in twins), np.uint64)
            self.summary.blob_hashes.append(replace(tiles.entries[tiles.firsts[twins]], mark=hashes))

    @rule(
        frame.ESCAPE,
        frame.VERSION,
        frame.FLAGS,
        frame.LAYOUT,
        frame.LAYER_NAMES,
        frame.PADS,
        frame.TAG_ORDER,
        frame.SECTIONS,
        frame.TEMPLATE_RESOLVES,
    )
    def frames(self) -> Verdicts:
        """One pass decodes the frames and, unless the run is shallow, their columns."""
        if self.context.shallow:
            outcome = frame_faults(self.payloads, self.context.templates)
        else:
            outcome = Outcome()
            self.found = decode_tiles(self.payloads, self.context.templates, outcome, WORTH_SCREENING)
        self.faults = list(self._faults(outcome))
        yield from (fault for fault in self.faults if fault.of in self.frames.requirements)
        yield self._passed()

    @rule(
        frame.IPC_ALIGNMENT,
        frame.CONTINUATION,
        frame.SPLICE,
        frame.META_JSON,
        frame.META_CANONICAL,
        frame.TIME_FORM_KNOWN,
        frame.ST_NEEDS_T0,
        frame.TIME_COLUMNS,
        frame.VERTEX_TIME_FORMS,
        frame.VT_VTF_EXCLUSIVE,
        frame.VQ_COLUMNS,
        payload.ARROW_STREAM,
        payload.ONE_BATCH,
        payload.ROW_COUNTS,
        payload.CORE_TYPES,
        payload.GEOMETRY,
        payload.COORD_QUANT,
        payload.PROPERTY_TYPES,
        payload.ATTR_QUANT,
        UNKNOWN_EXTENSION,
    )
    def columns(self) -> Verdicts:
        yield from (fault for fault in self.faults if fault.of not in self.frames.requirements)
        if not self.context.shallow:
            yield self._passed()

    def record(self, requirement: Requirement, check: Check) -> None:
        if isinstance(check.at, Spot):
            self.summary.note(Recurring(requirement, check.message, check.severity), check.at, 1)
        else:
            super().record(requirement, check)

    def _passed(self) -> Check:
        return Check(False, things=int((~self.refused).sum()))

    def _faults(self, outcome: Outcome) -> Iterator[Check]:
        """A tile that is refused gets one finding, as the damage that stops a decoder also misleads it."""
        for blob in outcome.faults.keys() | outcome.refusals.keys():
            faults = outcome.faults.get(blob, [])
            # Whatever else is amiss in a layer without TILE_META follows from that.
            no_meta = (fault for fault in faults if fault.requirement is frame.META_JSON)
            refusal = next(no_meta, outcome.refusals.get(blob))
            if not isinstance(refusal, Rejected):
                for fault in {(fault.requirement.id, fault.message): fault for fault in faults}.values():
                    yield self._fault(blob, fault, self.payloads[blob])
            if refusal and not self.refused[blob]:
                yield from self._refused(blob, refusal, self.payloads[blob], "payload")

    def _fault(
        self, blob: int, fault: Rejected, data: bytes, part: str = "payload", things: int = 0
    ) -> Check:
        spot = self.tiles.spot(blob)
        check = Check(True, fault.message, fault.expected, fault.actual, of=fault.requirement, things=things)
        check.unit, check.tiles = fault.unit, self.tiles.sharing(blob)
        if isinstance(fault, Overpadded) or fault.requirement is UNKNOWN_EXTENSION:
            check.at = spot
            check.severity = Severity.WARNING if self.migrated and isinstance(fault, Overpadded) else None
        else:
            check.at = str(spot) if fault.offset is None else f"{spot}, byte {fault.offset} of the {part}"
            check.picture = self.tiles.picture(blob) | bytes_picture(data, fault)
        self.tiles.affect_blobs(self.findings, fault.requirement, check.severity, [blob])
        return check

    def _refused(self, blob: int, refusal: Rejected | OverLimit, data: bytes, part: str) -> Iterator[Check]:
        self.refused[blob], tiles = True, self.tiles.sharing(blob)
        if isinstance(refusal, OverLimit):
            self.summary.leave_unjudged(f"A tile was not decoded: {refusal}.")
        elif refusal.requirement is objects.CRC and not self.head.is_whole:
            # One byte lost or gained moves every blob after it.
            self.findings.skip("A tile that fails its checksum in a pack of the wrong length.", tiles)
            self.findings.affect(objects.PACK_LENGTH, tiles)
            return
        else:
            yield self._fault(blob, refusal, data, part, things=1)
            if refusal.requirement is objects.CRC:
                self.summary.damaged_packs.add(self.tiles.key)
        self.findings.skip(UNDECODED, tiles)

    def _check_layers(self, columns: Columns, summary_blobs: Mask) -> None:
        def first(layers: Mask) -> Spot:
            return self.tiles.spot(int(columns.tiles[layers].min()))

        context, summary, tier = self.context, self.summary, self.context.summary_tier
        live = ~self.refused[columns.tiles]
        if not (count := int(live.sum())):
            return
        is_cells = bool(tier and columns.kind.name == tier.get("layer_name", "summary"))
        is_summary, spot = summary_blobs[columns.tiles] | (is_cells and context.legacy), first(live)
        Schemas(self.findings, columns.kind, self.migrated, of_schema := Summary(), spot, count).apply(count)
        for fault, (_, breaches) in of_schema.recurring.items():
            summary.note(fault, spot, breaches)
            entries = np.isin(self.tiles.owners, columns.tiles[live])
            self.tiles.affect(self.findings, fault.requirement, fault.severity, entries)
        layers = self.findings, self.tiles, columns, live, self.traits
        times, lists = Times(*layers), ListColumns(*layers)
        geometry = Geometry(*layers, ~is_summary, context, self.migrated)
        for subject in (times, geometry, lists, Tessellation(*layers)):
            subject.apply(count)
        times.note_traits()
        geometry.note_extents(summary)
        summary.templates.update(columns.kind.hashes)
        keep_first(summary.capabilities, {str(name): spot for name in columns.shape.capabilities})
        if lists.partial is not None and (partial := lists.partial & live).any():
            keep_first(summary.capabilities, {str(Capability.TRIANGLES_PARTIAL): first(partial)})
        for flag in (False, True):
            if (chosen := live & (columns.counts > 0) & (is_summary == flag)).any():
                keep_first(summary.layouts, {layout_of(columns.kind, flag): first(chosen)})
        measure(columns, live & ~is_summary, context, summary)
        if context.digests_features and columns.shape.kind == GeometryKind.LINESTRING:
            why = "Lines in union LOD tiles: a builder may cut them at the edges of each tier's buckets."
            self.findings.skip(why, count)
        elif context.digests_features:
            np.add.at(self.traits.digest, columns.tiles, digest_features(columns))
        if tier and is_cells and is_summary.any():
            fit = columns.shape.kind == GeometryKind.POINT and columns.shape.properties.get("count") == NUMBER
            self.traits.has_cells[columns.tiles] = fit
            self.traits.note_resolutions(columns, summary_resolutions(columns, tier["scheme"]), is_summary)
