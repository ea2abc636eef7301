"""Checks a few megabytes of tiles together: their blobs, their frames, and their entries' claims."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from blake3 import blake3

from conformance.report.findings import Findings, Sample, Severity
from conformance.validate.stt.claims import check_claims
from conformance.validate.stt.geometry import check_geometry
from conformance.validate.stt.layers import LayerRules, Traits
from conformance.validate.stt.places import bytes_picture
from conformance.validate.stt.schemas import SCHEMA_RULES, layout_of, schema_faults
from conformance.validate.stt.statistics import digest_features, measure, summary_resolutions
from conformance.validate.stt.summary import Context, Recurring, Summary, keep_first
from conformance.validate.stt.tiles import Head, Tiles
from conformance.validate.stt.values import check_lists, check_times
from reference.limits import OverLimit
from reference.requirement import Rejected, Requirement
from reference.stt.constants import Capability, GeometryKind
from reference.stt.exact.compression import open_blob
from reference.stt.exact.streams import Overpadded
from reference.stt.fast.blobs import open_blobs
from reference.stt.fast.columns import Columns, decode_tiles
from reference.stt.fast.grouping import Outcome, frame_faults
from reference.stt.fast.screen import Mask
from reference.stt.features import NUMBER
from reference.stt.requirements import frame, objects, payload
from reference.stt.requirements.manifest import UNKNOWN_EXTENSION

_BLOB_RULES = objects.CRC, objects.ZSTD_FRAME, objects.BLOB_BOUNDED, objects.BLOB_SIZE
_FRAME_RULES = (
    *(frame.ESCAPE, frame.VERSION, frame.FLAGS, frame.LAYOUT, frame.LAYER_NAMES, frame.PADS, frame.TAG_ORDER),
    *(frame.SECTIONS, frame.TEMPLATE_RESOLVES),
)
_DECODER_RULES = (
    *(frame.IPC_ALIGNMENT, frame.CONTINUATION, frame.SPLICE),
    *(frame.META_JSON, frame.META_CANONICAL, frame.TIME_FORM_KNOWN, frame.ST_NEEDS_T0, frame.TIME_COLUMNS),
    *(frame.VERTEX_TIME_FORMS, frame.VT_VTF_EXCLUSIVE, frame.VQ_COLUMNS),
    *(payload.ARROW_STREAM, payload.ONE_BATCH),
    *(payload.ROW_COUNTS, payload.CORE_TYPES, payload.GEOMETRY, payload.COORD_QUANT, payload.PROPERTY_TYPES),
    *(payload.ATTR_QUANT, UNKNOWN_EXTENSION),
)


def check_tiles(
    tiles: Tiles,
    data: bytes,
    start: int,
    head: Head,
    context: Context,
    findings: Findings,
    summary: Summary,
) -> None:
    """`data` holds the pack from byte `start`."""
    chunk = _Chunk(tiles, head, context, findings, summary)
    payloads = chunk.open(data, start)
    if context.shallow:
        chunk.check_frames(payloads)
    else:
        chunk.check(payloads)


class _Chunk:
    def __init__(
        self, tiles: Tiles, head: Head, context: Context, findings: Findings, summary: Summary
    ) -> None:
        self.tiles, self.head, self.context = tiles, head, context
        self.migrated = head.migrated or context.legacy
        self.findings, self.summary = findings, summary
        self.refused = np.zeros(len(tiles), np.bool_)
        self.traits = Traits(len(tiles))

    def open(self, data: bytes, start: int) -> list[bytes]:
        tiles, compressed = self.tiles, self.context.compressed
        starts = tiles.offsets - start
        blobs = [data[a:b] for a, b in zip(starts.tolist(), (starts + tiles.lengths).tolist(), strict=True)]
        checksums = tiles.entries.crc32c[tiles.firsts].tolist()
        payloads = [p or b"" for p in open_blobs(blobs, tiles.sizes.tolist(), checksums, compressed)]
        self.findings.check(*_BLOB_RULES, count=len(blobs))
        for blob in (blob for blob, found in enumerate(payloads) if not found):
            try:
                payloads[blob] = open_blob(
                    blobs[blob], tiles.blob(blob), compressed, partial(self._report, blob)
                )
            except (Rejected, OverLimit) as refusal:
                self._refuse(blob, refusal, blobs[blob], "blob")
        if len(twins := np.flatnonzero(tiles.twins[tiles.firsts])):
            hashes = np.frombuffer(b"".join(blake3(blobs[blob]).digest(8) for blob in twins), np.uint64)
            self.summary.blob_hashes.append((tiles.indices[tiles.firsts[twins]], hashes))
        return payloads

    def check_frames(self, payloads: list[bytes]) -> None:
        self._record(frame_faults(payloads, self.context.templates), payloads, _FRAME_RULES)

    def check(self, payloads: list[bytes]) -> None:
        outcome = Outcome()
        found = decode_tiles(payloads, self.context.templates, outcome)
        self._record(outcome, payloads, (*_FRAME_RULES, *_DECODER_RULES))
        is_summary = np.isin(self.tiles.entries.variant_id, self.context.summary_variants)
        summary_blobs = np.logical_or.reduceat(is_summary, self.tiles.firsts)
        for columns in found:
            self._check_layers(columns, summary_blobs)
        live = ~self.refused[self.tiles.owners]
        self.summary.decoded += int(live.sum())
        check_claims(self.tiles, self.traits, live, self.context, self.findings)
        if self.context.digests_features:
            self.summary.feature_digests.append((self.tiles.indices, self.traits.digest[self.tiles.owners]))

    def _record(self, outcome: Outcome, payloads: list[bytes], applied: Sequence[Requirement]) -> None:
        """A tile that is refused gets one finding, as the damage that stops a decoder also misleads it."""
        for blob in outcome.faults.keys() | outcome.refusals.keys():
            faults = outcome.faults.get(blob, [])
            # Whatever else is amiss in a layer without TILE_META follows from that.
            no_meta = (fault for fault in faults if fault.requirement is frame.META_JSON)
            refusal = next(no_meta, outcome.refusals.get(blob))
            if not isinstance(refusal, Rejected):
                for fault in {(fault.requirement.id, fault.message): fault for fault in faults}.values():
                    self._report(blob, fault, payloads[blob])
            if refusal and not self.refused[blob]:
                if isinstance(refusal, Rejected):
                    self.findings.check(refusal.requirement)
                self._refuse(blob, refusal, payloads[blob])
        self.findings.check(*applied, count=int((~self.refused).sum()))

    def _check_layers(self, columns: Columns, summary_blobs: Mask) -> None:
        tier, live = self.context.summary_tier, ~self.refused[columns.tiles]
        if not live.any():
            return
        is_cells = bool(tier and columns.kind.name == tier.get("layer_name", "summary"))
        is_summary = summary_blobs[columns.tiles] | (is_cells and self.context.legacy)
        rule = LayerRules(columns, live, self.tiles, self.findings)
        self._note_schemas(columns, rule, is_summary)
        check_times(columns, rule, self.traits)
        check_geometry(columns, rule, self.traits, ~is_summary, self.context, self.migrated, self.summary)
        if (partial_layers := check_lists(columns, rule) & live).any():
            keep_first(
                self.summary.capabilities, {str(Capability.TRIANGLES_PARTIAL): rule.first(partial_layers)}
            )
        measure(columns, live & ~is_summary, self.context, self.summary)
        if self.context.digests_features and columns.shape.kind == GeometryKind.LINESTRING:
            why = "Lines in union LOD tiles: a builder may cut them at the edges of each tier's buckets."
            self.findings.skip(why, int(live.sum()))
        elif self.context.digests_features:
            np.add.at(self.traits.digest, columns.tiles, digest_features(columns))
        if tier and is_cells and is_summary.any():
            fit = columns.shape.kind == GeometryKind.POINT and columns.shape.properties.get("count") == NUMBER
            self.traits.has_cells[columns.tiles] = fit
            self.traits.note_resolutions(columns, summary_resolutions(columns, tier["scheme"]), is_summary)

    def _note_schemas(self, columns: Columns, rule: LayerRules, is_summary: Mask) -> None:
        summary, count, spot = self.summary, int(rule.live.sum()), rule.first(rule.live)
        self.findings.check(*SCHEMA_RULES, count=count)
        for fault in schema_faults(columns.kind, self.migrated):
            summary.note(fault, spot, count)
        summary.templates.update(columns.kind.hashes)
        keep_first(summary.capabilities, {str(name): spot for name in columns.shape.capabilities})
        for flag in (False, True):
            if (chosen := rule.live & (columns.counts > 0) & (is_summary == flag)).any():
                keep_first(summary.layouts, {layout_of(columns.kind, flag): rule.first(chosen)})

    def _report(self, blob: int, fault: Rejected, data: bytes = b"", part: str = "payload") -> None:
        spot = self.tiles.spot(blob)
        if isinstance(fault, Overpadded) or fault.requirement is UNKNOWN_EXTENSION:
            severity = Severity.WARNING if self.migrated and isinstance(fault, Overpadded) else None
            self.summary.note(Recurring(fault.requirement, fault.message, severity), spot, 1)
            return
        place = str(spot) if fault.offset is None else f"{spot}, byte {fault.offset} of the {part}"
        picture = self.tiles.picture(blob) | bytes_picture(data, fault)
        sample = Sample(place, fault.message, expected=fault.expected, actual=fault.actual, picture=picture)
        self.findings.add(fault.requirement, sample)

    def _refuse(self, blob: int, refusal: Rejected | OverLimit, data: bytes, part: str = "payload") -> None:
        self.refused[blob] = True
        if isinstance(refusal, OverLimit):
            self.summary.leave_unjudged(f"A tile was not decoded: {refusal}.")
        elif refusal.requirement is not objects.CRC:
            self._report(blob, refusal, data, part)
        elif self.head.is_whole:
            self._report(blob, refusal, data, part)
            self.summary.damaged_packs.add(self.tiles.key)
        else:
            # One byte lost or gained moves every blob after it.
            self.findings.skip("A tile that fails its checksum in a pack of the wrong length.")
            return
        self.findings.skip("The later checks of a tile that cannot be decoded.")
