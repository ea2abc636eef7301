"""Checks a few megabytes of tiles together: their blobs, their frames, and their entries' claims."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from blake3 import blake3

from conformance.report.findings import Findings, Sample, Severity
from conformance.validate.stt.geometry import check_geometry
from conformance.validate.stt.layers import LayerRules, Traits
from conformance.validate.stt.places import EntryRules, bytes_picture, tile_edges
from conformance.validate.stt.schemas import SCHEMA_RULES, layout_of, schema_faults
from conformance.validate.stt.statistics import digest_features, measure, summary_resolutions
from conformance.validate.stt.summary import Context, Recurring, Summary, keep_first
from conformance.validate.stt.tiles import Tiles
from conformance.validate.stt.values import check_lists, check_times
from reference.limits import OverLimit
from reference.requirement import Rejected
from reference.stt.constants import RAW_VARIANT, Capability, GeometryKind
from reference.stt.exact.compression import open_blob
from reference.stt.exact.streams import Overpadded
from reference.stt.fast.blobs import open_blobs
from reference.stt.fast.columns import Columns, decode_tiles
from reference.stt.fast.grouping import Outcome
from reference.stt.fast.hilbert import in_grid
from reference.stt.fast.screen import Mask
from reference.stt.faults import brief
from reference.stt.features import NUMBER
from reference.stt.requirements import frame, objects, payload, time
from reference.stt.requirements.manifest import UNKNOWN_EXTENSION

_BLOB_RULES = objects.CRC, objects.ZSTD_FRAME, objects.BLOB_BOUNDED, objects.BLOB_SIZE
_DECODER_RULES = (
    *(frame.ESCAPE, frame.VERSION, frame.FLAGS, frame.LAYOUT, frame.LAYER_NAMES, frame.PADS, frame.TAG_ORDER),
    *(frame.SECTIONS, frame.IPC_ALIGNMENT, frame.TEMPLATE_RESOLVES, frame.CONTINUATION, frame.SPLICE),
    *(frame.META_JSON, frame.META_CANONICAL, frame.TIME_FORM_KNOWN, frame.ST_NEEDS_T0, frame.TIME_COLUMNS),
    *(
        frame.VERTEX_TIME_FORMS,
        frame.VT_VTF_EXCLUSIVE,
        frame.VQ_COLUMNS,
        payload.ARROW_STREAM,
        payload.ONE_BATCH,
    ),
    *(payload.ROW_COUNTS, payload.CORE_TYPES, payload.GEOMETRY, payload.COORD_QUANT, payload.PROPERTY_TYPES),
    *(payload.ATTR_QUANT, UNKNOWN_EXTENSION),
)
_TILE_BUFFER = 0.5


def check_tiles(
    tiles: Tiles,
    data: bytes,
    start: int,
    migrated: bool,
    context: Context,
    findings: Findings,
    summary: Summary,
) -> None:
    """`data` holds the pack from byte `start`."""
    chunk = _Chunk(tiles, migrated or context.legacy, context, findings, summary)
    payloads = chunk.open(data, start)
    if not context.shallow:
        chunk.check(payloads)


class _Chunk:
    def __init__(
        self, tiles: Tiles, migrated: bool, context: Context, findings: Findings, summary: Summary
    ) -> None:
        self.tiles, self.migrated, self.context, self.findings, self.summary = (
            tiles,
            migrated,
            context,
            findings,
            summary,
        )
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

    def check(self, payloads: list[bytes]) -> None:
        outcome = Outcome()
        found = decode_tiles(payloads, self.context.templates, outcome)
        self.findings.check(*_DECODER_RULES, count=int((~self.refused).sum()))
        for blob, faults in outcome.faults.items():
            for fault in {(fault.requirement.id, fault.message): fault for fault in faults}.values():
                self._report(blob, fault, payloads[blob])
            # Whatever else is amiss in a layer without TILE_META follows from that.
            if any(fault.requirement is frame.META_JSON for fault in faults):
                self._set_aside(blob)
        for blob, refusal in outcome.refusals.items():
            if not self.refused[blob]:
                self._refuse(blob, refusal, payloads[blob])
        is_summary = np.isin(self.tiles.entries.variant_id, self.context.summary_variants)
        summary_blobs = np.logical_or.reduceat(is_summary, self.tiles.firsts)
        for columns in found:
            self._check_layers(columns, summary_blobs)
        self._check_entries()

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

    def _check_entries(self) -> None:
        tiles, traits, owners = self.tiles, self.traits, self.tiles.owners
        entries, live = tiles.entries, ~self.refused[owners]
        rule = EntryRules(self.findings, entries, lambda entry: str(tiles.entry_spot(entry)), None)
        self.summary.decoded += int(live.sum())
        rows = traits.rows[owners]
        rule(
            payload.FEATURE_COUNT,
            live & (rows != entries.feature_count),
            "the feature count is not the tile's",
            rows,
            entries.feature_count,
        )
        self._check_entry_times(rule, live & traits.times_sound[owners] & (entries.time_start >= 0))
        inside = live & in_grid(entries.zoom, entries.x, entries.y)
        edges, reach = tile_edges(entries, _TILE_BUFFER), traits.inner_box[:, owners]
        edges[3, entries.y == 0], edges[1, entries.y + 1.0 == np.ldexp(1.0, entries.zoom)] = 90, -90
        astray = (reach[:2] > edges[2:]).any(axis=0) | (reach[2:] < edges[:2]).any(axis=0)
        rule(payload.IN_TILE, inside & astray, "a feature lies wholly outside its tile")
        if tier := self.context.summary_tier:
            self._check_summary_entries(rule, live, tier)
        if self.context.digests_features:
            self.summary.feature_digests.append((tiles.indices, traits.digest[owners]))

    def _check_entry_times(self, rule: EntryRules, sound: Mask) -> None:
        entries, widths, owners = self.tiles.entries, self.tiles.widths, self.tiles.owners
        first, last, end = (
            times[owners] for times in (self.traits.first_start, self.traits.last_start, self.traits.last_end)
        )
        filled, start = sound & (self.traits.rows[owners] > 0), entries.time_start
        early = rule(
            time.TIME_END,
            filled & (entries.time_end != end),
            "time_end is not the latest end",
            end,
            entries.time_end,
        )
        misfiled = rule(
            time.BUCKET_ASSIGNMENT,
            filled & (widths > 0) & ((first < start) | (last - start >= widths)),
            "a feature does not start in the tile's bucket",
            lambda i: f"starts from {start[i]} to {int(start[i]) + int(widths[i]) - 1}",
            lambda i: f"{first[i]} to {last[i]}",
        )
        cover, bound = entries.earliest, np.where(filled, first, entries.time_end)
        late = sound & (cover > bound) & (entries.has_cover | filled & ~misfiled) & (filled | ~early)
        rule(
            time.COVER,
            late,
            "the tile's lower time bound is too late",
            lambda i: f"at most {bound[i]}",
            cover,
        )
        rule(
            time.COVER_TIGHT,
            filled & entries.has_cover & (cover < first),
            "cover_t_min is before every feature",
            first,
            cover,
        )

    def _check_summary_entries(self, rule: EntryRules, live: Mask, tier: Mapping[str, Any]) -> None:
        entries, owners = self.tiles.entries, self.tiles.owners
        table, zoom = tier["cell_resolution_per_zoom"], entries.zoom.astype(np.int64)
        expected = np.take(table, zoom - tier["min_zoom"], mode="clip") if table else zoom
        least, most = self.traits.resolutions[:, owners]
        rule(
            payload.SUMMARY_CELLS,
            live & (least <= most) & ((least != expected) | (most != expected)),
            f"an id is not a cell of {tier['scheme']} at the resolution for this zoom",
            expected,
            lambda i: "no cell" if least[i] < 0 else int(most[i] if least[i] == expected[i] else least[i]),
        )
        variant = tier.get("variant_id", RAW_VARIANT)
        chosen = live & (entries.variant_id == variant) & (variant in self.context.summary_variants)
        message = (
            f"the tile has no point layer {brief(tier.get('layer_name', 'summary'))} with a numeric count"
        )
        rule(payload.SUMMARY_LAYER, chosen & ~self.traits.has_cells[owners], message)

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
        self._set_aside(blob)
        if isinstance(refusal, OverLimit):
            self.summary.leave_unjudged(f"A tile was not decoded: {refusal}.")
            return
        self._report(blob, refusal, data, part)
        if refusal.requirement is objects.CRC:
            self.summary.damaged_packs.add(self.tiles.key)

    def _set_aside(self, blob: int) -> None:
        self.refused[blob] = True
        self.findings.skip("The later checks of a tile that cannot be decoded.")
