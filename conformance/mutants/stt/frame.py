"""Mistakes in reading a layer frame and its columns."""

from functools import partial

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Lawful, Mutant
from conformance.suite.engine.profiles import STT_READER
from reference.stt.requirements import frame, payload

_frame = partial(Edit, "reference.stt.exact.frame")
_streams = partial(Edit, "reference.stt.exact.streams")
_meta = partial(Edit, "reference.stt.exact.tile_meta")
_shape = partial(Edit, "reference.stt.exact.shape")
_layer = partial(Edit, "reference.stt.exact.layer")
_in_decode_tile_meta = partial(_meta, "decode_tile_meta")
_in_property = partial(_layer, "_property")
_in_triangles_of = partial(Edit, "reference.stt.exact.triangles", "triangles_of")
_in_vertex_values = partial(_layer, "_vertex_values")


def _kept(key: str) -> Edit:
    """Take a key of TILE_META from the first tile of the dataset that had the same templates."""
    first = "templates.setdefault((layer.core_hash, layer.props_hash), meta)"
    kept = f"OLD\nmeta = type(meta)(**vars(meta) | dict({key}={first}.{key}))"
    return _layer("decode_layer(layer, templates)", "meta = decode_tile_meta(...)", kept)


FRAMES = [
    Mutant(
        "stt-escape-unread",
        frame.ESCAPE,
        "The frame's escape is skipped unread.",
        _frame("decode_frame", 'payload[:2] != FRAME_ESCAPE.to_bytes(2, "little")', "False"),
    ),
    Mutant(
        "stt-later-frame-accepted",
        frame.VERSION,
        "A later frame version is taken to be compatible.",
        _frame("decode_frame", "version != FRAME_VERSION", "version < FRAME_VERSION"),
    ),
    Mutant(
        "stt-first-layer-only",
        frame.LAYOUT,
        "Only a tile's first layer is read.",
        _frame("decode_frame", "return Frame(layers)", "return Frame(layers[:1])"),
    ),
    Mutant(
        "stt-layer-name-latin-1",
        frame.LAYOUT,
        "A layer's name is not read as UTF-8.",
        _frame("_decode_layer", "cursor.take(...).decode()", "cursor.take(...).decode('latin-1')"),
    ),
    Mutant(
        "stt-pad-of-8",
        frame.PADS,
        "A section table that ends on a multiple of 8 is padded by 8 more.",
        _frame(
            "_decode_layer",
            "_skip_pad(cursor, report)\nsections = []",
            "cursor.position += 8 - cursor.position % 8\nsections = []",
        ),
    ),
    Mutant(
        "stt-unknown-tag-refused",
        frame.UNKNOWN_TAG,
        "A section of an unknown tag is an error.",
        _frame("_check_tags", "if (unknown := ...):\n    report(...)", "if (unknown := ...): raise ..."),
    ),
    Mutant(
        "stt-one-mode-for-both-streams",
        frame.SCHEMA_MODES,
        "PROPS is taken to be inline exactly when CORE is.",
        _frame("_check_tags(tags, core_ref)", "props_ref == ...", "core_ref == ..."),
    ),
    Mutant(
        "stt-missing-props-dropped",
        frame.TEMPLATE_RESOLVES,
        "Properties whose template is missing are left out.",
        _streams(
            "splices(layer, templates)",
            "layer.props_ref == SchemaRef.ABSENT",
            "layer.props_ref != SchemaRef.INLINE and layer.props_hash not in templates",
        ),
    ),
    Mutant(
        "stt-missing-template-unnamed",
        frame.TEMPLATE_NAMED,
        "The refusal of a missing template does not give its hash.",
        _streams(
            "splices",
            "f'the frame refers to template {template_hash}, which the manifest does not hold'",
            "f'the frame refers to a template which the manifest does not hold'",
        ),
    ),
    Mutant(
        "stt-marker-left-to-arrow",
        frame.CONTINUATION,
        "Streams are handed to Arrow without a look at their first bytes.",
        _layer("_read", "check_tail(read_template(splice.template, report), splice.tail, report)", ""),
    ),
    Mutant(
        "stt-empty-batch-refused",
        frame.SPLICE,
        "A stream without rows is taken for a broken one.",
        _streams(
            "check_tail",
            "MessageKind.BATCH not in kinds",
            "not any(message.rows for message in found)",
            where="found[-1]",
        ),
    ),
    Mutant(
        "stt-template-only-a-schema",
        payload.DICTIONARIES,
        "A template that holds dictionaries is refused.",
        _streams("read_template", "found[-1].end < len(data)", "found[0].end < len(data)"),
    ),
    Mutant(
        "stt-unknown-column-refused",
        payload.UNKNOWN_COLUMN,
        "An unknown CORE column is an error.",
        _shape("shape_of", "sum(name in CORE_COLUMNS for name in core.names)", "len(core)"),
    ),
]
TILE_META = [
    Mutant(
        "stt-unknown-meta-key-refused",
        frame.META_UNKNOWN_KEYS,
        "An unknown TILE_META key is an error.",
        _in_decode_tile_meta("if (unknown := ...):\n    report(...)", "if (unknown := ...): raise ..."),
    ),
    Mutant(
        "stt-affine-cached",
        frame.META_PER_TILE,
        "A property's affine is kept from the first tile.",
        _kept("qa"),
    ),
    Mutant(
        "stt-vertex-origin-cached",
        frame.META_PER_TILE,
        "The origin of vertex times is kept from the first tile.",
        _kept("vt"),
    ),
    Mutant(
        "stt-bucket-count-cached",
        frame.META_PER_TILE,
        "A matrix's bucket count is kept from the first tile.",
        _kept("vb"),
    ),
    Mutant("stt-t0-cached", frame.COMPACT_TIMES, "t0 is kept from the first tile.", _kept("t0")),
    Mutant(
        "stt-sorted-demanded",
        frame.SORTED_NOT_ASSUMED,
        "A layer that does not declare `sorted` is refused.",
        _in_decode_tile_meta(
            "TileMeta(**known)", "TileMeta(**known | {'sorted': document['sorted']})", where="document.keys"
        ),
    ),
    Mutant(
        "stt-unknown-form-accepted",
        frame.TIME_FORM_KNOWN,
        "Only the presence of `st` and `et` is checked.",
        _meta("_require_time_forms", "key in document and document[key] not in forms", "False"),
    ),
    Mutant(
        "stt-missing-t0-is-zero",
        frame.ST_NEEDS_T0,
        "A missing t0 is taken as 0.",
        _meta("_require_time_forms", 'document.get("t0")', 'document.get("t0", 0)'),
    ),
    Mutant(
        "stt-t0-zero-is-missing",
        frame.COMPACT_TIMES,
        "A t0 of 0 is taken for none.",
        _meta("_require_time_forms", 'not _is_time(document.get("t0"))', 'not document.get("t0")'),
    ),
    Mutant(
        "stt-time-keys-believed",
        frame.TIME_COLUMNS,
        "The time columns' types are not compared with TILE_META.",
        _shape("shape_of", "_require_times(types, form)", ""),
    ),
    Mutant(
        "stt-stray-vq-ignored",
        frame.VQ_COLUMNS,
        "A `vq` key that names no column is ignored.",
        _shape(
            "_require_vertex_values(types)",
            "for name in form.quantized_vertex_values: ...",
            "for name in types.keys() & set(form.quantized_vertex_values): ...",
        ),
    ),
]
COLUMNS = [
    Mutant(
        "stt-id-through-float",
        payload.CORE_TYPES,
        "Ids pass through a float.",
        _layer("_feature", 'id=row["id"]', 'id=int(float(row["id"]))'),
    ),
    Mutant(
        "stt-id-signed",
        payload.CORE_TYPES,
        "Ids are read as signed.",
        _layer("_feature", 'id=row["id"]', 'id=(row["id"] + 2**63) % 2**64 - 2**63'),
    ),
    Mutant(
        "stt-duration-from-t0",
        frame.COMPACT_TIMES,
        "Durations are counted from t0.",
        _layer("_end_time(row, start, meta)", 'start + row["end_time"]', 'meta.t0 + row["end_time"]'),
    ),
    Mutant(
        "stt-duration-signed",
        frame.COMPACT_TIMES,
        "Durations are read as signed.",
        _layer("_end_time", 'start + row["end_time"]', 'start + (row["end_time"] + 2**31) % 2**32 - 2**31'),
    ),
    Mutant(
        "stt-start-offset-signed",
        frame.COMPACT_TIMES,
        "Start offsets are read as signed.",
        _layer("_start_time", 'anchor + row["start_time"]', 'OLD - 2**32 * (row["start_time"] >> 31 == 1)'),
    ),
    Mutant(
        "stt-t0-always-added",
        frame.COMPACT_TIMES,
        "t0 is added whenever the end is compact.",
        _layer("_start_time", "meta.st == 'u32'", "meta.st or meta.et"),
    ),
    Mutant(
        "stt-vertex-origin-is-t0",
        frame.VERTEX_TIME_FORMS,
        "Vertex times are counted from t0, not from the origin in `vt`.",
        _layer("_vertex_time", "meta.vt", "meta.vt and (meta.t0, meta.vt[1])"),
    ),
    Mutant(
        "stt-vtf-from-t0",
        frame.VERTEX_TIME_FORMS,
        "Feature-anchored vertex times are counted from t0.",
        _layer("_vertex_time", "start, meta.vtf", "meta.t0, meta.vtf"),
    ),
    Mutant(
        "stt-vtf-from-stored-start",
        frame.VERTEX_TIME_FORMS,
        "Feature-anchored vertex times are counted from a start that is still compact.",
        _layer(
            "_feature(row)", "_vertex_time(..., start, meta)", "_vertex_time(..., row['start_time'], meta)"
        ),
    ),
    Mutant(
        "stt-vertex-time-16-bits-only",
        frame.VERTEX_TIME_FORMS,
        "Vertex time steps are cut to 16 bits.",
        _layer("_vertex_time(stored, start, meta)", "n * step", "(n & 0xFFFF if meta.vt else n) * step"),
    ),
    Mutant(
        "stt-sentinel-is-a-value",
        frame.VQ_DECODE,
        "Index 0xFFFF is decoded as a value, not as NaN.",
        _in_vertex_values("q == NO_VALUE", "False"),
    ),
    Mutant(
        "stt-largest-index-is-nan",
        frame.VQ_DECODE,
        "Index 0xFFFE is decoded as NaN too.",
        _in_vertex_values("q == NO_VALUE", "q >= NO_VALUE - 1"),
    ),
    Mutant(
        "stt-matrix-takes-other-affine",
        frame.VQ_DECODE,
        "The matrix is decoded with the affine of `vertex_value`.",
        _layer("_feature", 'meta.vq.get("vertex_value_matrix")', 'meta.vq.get("vertex_value")'),
    ),
    Mutant(
        "stt-nan-is-zero",
        payload.VERTEX_LISTS,
        "A vertex without a value is given 0.",
        _in_vertex_values(
            "return tuple(stored)", "return tuple(0.0 if each != each else each for each in stored)"
        ),
    ),
    Mutant(
        "stt-bucket-count-lost",
        payload.MATRIX,
        "A matrix's bucket count is not handed on.",
        _layer("decode_layer", "meta.vb if ... else None", "1 if ... else None"),
    ),
    Mutant(
        "stt-coordinates-float32",
        payload.GEOMETRY,
        "Coordinates are narrowed to Float32.",
        _layer("_geometry", "return tuple(stored)", "return tuple(map(to_float32, stored))"),
    ),
    Mutant(
        "stt-holes-dropped",
        payload.GEOMETRY,
        "Only a polygon's first ring is read.",
        _layer(
            "_geometry(stored, depth)",
            "tuple(... for part in stored)",
            "tuple(... for part in (stored[:1] if depth == 2 else stored))",
        ),
    ),
    Mutant(
        "stt-metre-grid-assumed",
        payload.COORD_QUANT,
        "The grid is taken to be that of one metre.",
        _shape(
            "_grid",
            "Affine(..., float(step))",
            "Affine(..., step if axis == 'z' else 1 / 111320)",
            where="f's{axis}'",
        ),
    ),
    Mutant(
        "stt-altitude-dropped",
        payload.ELEVATION,
        "A point's third coordinate is dropped.",
        _layer("_geometry", "return tuple(stored)", "return tuple(stored[:2])"),
    ),
    Mutant(
        "stt-altitude-on-degree-grid",
        payload.ELEVATION,
        "Altitudes are scaled by the step of latitude.",
        _shape("_grid", "f'{axis}0', f's{axis}'", "f'{axis}0', 's' + min(axis, 'y')"),
    ),
    Mutant(
        "stt-parts-ignored",
        frame.PART_OFFSETS,
        "`part_offsets` is ignored, so islands become holes.",
        _layer("_feature", 'tuple(row.get("part_offsets", (0,)))', "0,"),
    ),
    Mutant(
        "stt-every-ring-a-part",
        frame.PART_OFFSETS_PRESENCE,
        "Without `part_offsets`, every ring is a part.",
        _layer(
            "_feature(row, properties, shape)",
            "0,",
            "range(len(row['geometry']) if shape.kind == 'polygon' else 1)",
        ),
    ),
    Mutant(
        "stt-triangles-16-bits-only",
        payload.TRIANGLES,
        "Triangle indices of 32 bits are refused.",
        _shape(
            "shape_of", "_require_items(..., pa.uint16(), pa.uint32())", "_require_items(..., pa.uint16())"
        ),
    ),
    Mutant(
        "stt-empty-list-undrawn",
        payload.TRIANGLES_PARTIAL,
        "A polygon with an empty list of triangles gets none.",
        _in_triangles_of("triangulate(feature.geometry[0])", "()"),
    ),
    Mutant(
        "stt-polygon-filled-by-fan",
        payload.TRIANGLES_PARTIAL,
        "A polygon is filled by a fan, which leaves a concave one.",
        _in_triangles_of(
            "triangulate(feature.geometry[0])",
            "sum(((0, i, i + 1) for i in range(1, len(feature.geometry[0]) - 2)), ())",
        ),
    ),
    Mutant(
        "stt-empty-text-is-null",
        payload.DICTIONARIES,
        "Empty text is taken for null.",
        _in_property("return stored", "return stored or None"),
    ),
    Mutant(
        "stt-null-number-is-zero",
        payload.PROPERTY_TYPES,
        "A null number is read as 0.",
        _layer(
            "decode_layer",
            "_values(props[name])",
            '_values(props[name].fill_null(0) if shape.properties[name] == "number" else props[name])',
            where="shape.core",
        ),
    ),
    Mutant(
        "stt-property-sentinel",
        payload.ATTR_QUANT,
        "A property's index 0xFFFF is taken for null, as in `vq`.",
        _layer(
            "_property(name, stored, meta)",
            "if stored is None or isinstance(stored, str): ...",
            "if stored == NO_VALUE and name in meta.qa: return None\nOLD",
        ),
    ),
    Mutant(
        "stt-property-16-bits-only",
        payload.ATTR_QUANT,
        "Quantized properties of 32 bits are refused.",
        _shape("_INDEX_TYPES", "pa.uint16(), pa.int32()", "pa.uint16(),"),
    ),
    Mutant(
        "stt-colour-normalised",
        payload.VECTOR_GROUPS,
        "Byte components are scaled to the range 0 to 1.",
        _in_property("map(float, stored)", "(each / 255 if type(each) is int else each for each in stored)"),
    ),
]
LAWFUL = [
    Lawful(
        "stt-strict-frames",
        [STT_READER],
        "Sections out of order and TILE_META with whitespace are refused.",
        _frame("_check_tags", "if any(...):\n    report(...)", "if any(...): raise ..."),
        _meta(
            "_check_spelling",
            "report(Rejected(rules.META_CANONICAL, 'TILE_META has whitespace', actual=brief(...)))",
            "raise Rejected(rules.META_CANONICAL, 'TILE_META has whitespace', actual=brief(...))",
        ),
    ),
    Lawful(
        "stt-lenient-frames",
        [STT_READER],
        "Reserved flags, and `vt` beside `vtf`, are let through.",
        _frame("decode_frame", "if flags: ...", "if False: ..."),
        _meta("_require_steps", "meta.vt is not None and meta.vtf is not None", "False"),
    ),
    Lawful(
        "stt-fused-arithmetic",
        [STT_READER],
        "Coordinates are rounded once, and Float32 values printed with nine digits.",
        _layer(
            "_geometry",
            "axis.origin + index * axis.step",
            "float(Fraction(axis.origin) + index * Fraction(axis.step))",
            imports="from fractions import Fraction",
        ),
        _in_property("map(float, stored)", "(float(f'{each:.9g}') for each in stored)"),
    ),
]
