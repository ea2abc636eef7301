"""Choices that a writer makes from too few of its values, or carries over to where they do not belong."""

from functools import partial

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Mutant
from reference.stt.requirements import frame, manifest, objects, payload, time

_core = partial(Edit, "reference.stt.writer.core")
_manifest = partial(Edit, "reference.stt.writer.manifest")
_tiles = partial(Edit, "reference.stt.writer.tiles")

CHOICES = [
    Mutant(
        "stt-reach-of-last-vertex",
        frame.VERTEX_TIME_PRECISION,
        "How far a line reaches from its start is read off its last vertex, and the others are clamped.",
        _core(
            "_vertex_time_form(features, ceiling)",
            "_step(max(own), U16_MAX)",
            "_step(max(f.vertex_time[-1] - f.start_time for f in features if f.vertex_time), U16_MAX)",
        ),
        _core(
            "_vertex_time(features, options, meta)",
            "(time - anchor) // step",
            "min(OLD, U16_MAX) if 'vtf' in meta else OLD",
        ),
    ),
    Mutant(
        "stt-vertex-times-floored-to-ceiling",
        frame.VERTEX_TIME_PRECISION,
        "Vertex times are floored to the ceiling, although the stored step is finer.",
        _core(
            "_vertex_time(features, options, meta)",
            "(time - anchor) // step",
            "OLD - OLD % options.vertex_time_precision_ms * (step == 1 and 'vt' in meta)",
        ),
    ),
    Mutant(
        "stt-zero-form-not-suppressed",
        frame.TIME_FORM_CHOICE,
        "Instants lose their `end_time` column although compact times are off.",
        _core("_times(features)", "compact and not any(durations)", "features and not any(durations)"),
    ),
    Mutant(
        "stt-time-range-through-doubles",
        time.RANGE_CONTAINS,
        "The end of the time range passes through a double.",
        _manifest("_metadata", "max(entry.time_end for entry in entries)", "min(int(float(OLD)), 2**63 - 1)"),
    ),
    Mutant(
        "stt-altitude-index-clamped",
        objects.ROUND_TRIP,
        "An altitude that is past 32 bits on the grid is clamped.",
        _core(
            "_on_grid",
            "map(quantize.index_of, ...)",
            "(min(index, I32_MAX) for index in OLD)",
        ),
    ),
]
TIERS = [
    Mutant(
        "stt-summary-with-raw-columns",
        objects.ROUND_TRIP,
        "A summary layer gets the columns of the raw layer of its name.",
        _tiles(
            "stage_tiles",
            "{key: columns_of(...) for key, layers in alike.items()}",
            "{key: replace(x, types=OLD.get((0, key[1]), x).types | x.types) for key, x in OLD.items()}",
        ),
    ),
    Mutant(
        "stt-capabilities-of-raw-tiles",
        manifest.CAPABILITY_DECLARED,
        "Only raw tiles are searched for capabilities.",
        _manifest("build_manifest", "tile.layers", "() if tile.entry.variant_id else OLD"),
    ),
    Mutant(
        "stt-variant-layer-name-fixed",
        payload.SUMMARY_LAYER,
        "The summary's variant always names the layer `summary`.",
        _manifest("_variants", "tier.get('layer_name', 'summary')", "'summary'"),
    ),
    Mutant(
        "stt-boundaries-capped",
        time.ADAPTIVE_BOUNDARIES,
        "Only 256 adaptive boundaries are kept.",
        _manifest("build_manifest", "list(... or ())", "OLD[:256]"),
    ),
]
EXTENTS = [
    Mutant(
        "stt-extent-before-snapping",
        manifest.EXTENT_DECODED,
        "`bounds` and `z_range` are taken from the positions before they are snapped to the grid.",
        _manifest("_vertices", "options.coordinate_precision_m", "None"),
    ),
    Mutant(
        "stt-range-from-base-tiles",
        time.RANGE_CONTAINS,
        "The time range starts with the coarsest bucket of the first base tile, whatever other levels hold.",
        _manifest(
            "_metadata",
            "min(entry.time_start, entry.earliest)",
            "max(entry.time_start, entry.earliest) if entry.bucket_ms else OLD",
        ),
    ),
]
REFUSALS = [
    Mutant(
        "stt-null-width-is-another-address",
        objects.UNFIT_REFUSED,
        "A tile with the base width is not seen to repeat one with a null width.",
        Edit(
            "reference.stt.writer.inputs",
            "require_writable",
            "(tile.zoom, tile.x, tile.y, tile.time_start, tile.variant_id, width)",
            "(*OLD, tile.bucket_ms)",
        ),
    ),
]
