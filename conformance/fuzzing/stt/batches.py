"""Changes to an Arrow stream that leave it well formed, so that our own checks are what meets them."""

import math
from typing import Any

import pyarrow as pa

from conformance.fuzzing.mutation import Mutator
from reference.stt.constants import CORE_COLUMNS, END_OF_STREAM
from reference.stt.exact.streams import Splice, check_tail, read_table, read_template

Column = tuple[pa.Field, pa.Array]

_MOST_ROWS = 1000
_ODD_FLOATS = (math.nan, math.inf, -math.inf, -0.0, 180.0, -180.0, 90.5, 1e38, 5e-324)
_LEAVES = (
    pa.uint8(),
    pa.uint16(),
    pa.uint32(),
    pa.uint64(),
    pa.int32(),
    pa.int64(),
    pa.float32(),
    pa.float64(),
    pa.bool_(),
    pa.string(),
    pa.large_string(),
    pa.binary(),
    pa.null(),
    pa.timestamp("ms"),
    pa.dictionary(pa.uint16(), pa.string()),
    pa.dictionary(pa.int8(), pa.float64()),
    pa.struct([]),
)


def mutate_stream(splice: Splice, mutator: Mutator) -> Splice:
    """Raises `Rejected` for a stream that is unreadable already."""
    check_tail(read_template(splice.template), splice.tail)
    table = read_table(splice.template + splice.tail).slice(0, _MOST_ROWS)
    try:
        return _split(_mutate_table(table, mutator), mutator)
    except (pa.ArrowException, OverflowError, TypeError, ValueError):
        # The new value does not fit the type, or the new type the values.
        return Splice(splice.template, mutator.overwrite(splice.tail))


def _mutate_table(table: pa.Table, mutator: Mutator) -> pa.Table:
    if mutator.one_in(8):
        return table.take(pa.array(mutator.items(range(table.num_rows), lambda row: 0), pa.int32()))
    if mutator.one_in(12):
        return table.replace_schema_metadata(_mutate_metadata(table.schema.metadata, mutator))
    columns = [(field, table.column(index).combine_chunks()) for index, field in enumerate(table.schema)]
    columns = mutator.items(columns, lambda column: _mutate_column(*column, mutator))
    schema = pa.schema([field for field, _ in columns], table.schema.metadata)
    return pa.Table.from_arrays([array for _, array in columns], schema=schema)


def _mutate_column(field: pa.Field, array: pa.Array, mutator: Mutator) -> Column:
    match mutator.random.randrange(10):
        case 0:
            return field.with_name(mutator.random.choice([*CORE_COLUMNS, mutator.text(field.name)])), array
        case 1:
            return field.with_nullable(not field.nullable), array
        case 2:
            return field.with_metadata(_mutate_metadata(field.metadata, mutator)), array
        case 3:
            kind = _mutate_type(field.type, mutator)
            return field.with_type(kind), pa.nulls(len(array), kind)
        case 4:
            kind = _mutate_type(field.type, mutator)
            return field.with_type(kind), pa.array(array.to_pylist(), kind)
    values = array.to_pylist()
    if values:
        row = mutator.random.randrange(len(values))
        values[row] = _mutate_value(values[row], mutator)
    return field, pa.array(values, field.type)


def _mutate_type(kind: pa.DataType, mutator: Mutator) -> pa.DataType:
    if mutator.one_in(6):
        return mutator.random.choice(
            (pa.list_(kind), pa.large_list(kind), pa.list_(kind, mutator.random.randrange(4)))
        )
    if pa.types.is_list(kind) or pa.types.is_fixed_size_list(kind):
        item = kind.value_field.with_type(_mutate_type(kind.value_type, mutator))
        return pa.list_(item.with_nullable(mutator.one_in(3)), getattr(kind, "list_size", -1))
    return mutator.random.choice(_LEAVES)


def _mutate_value(value: Any, mutator: Mutator) -> Any:
    if mutator.one_in(10):
        return [] if isinstance(value, list) and mutator.one_in(2) else None
    if isinstance(value, list):
        return mutator.items(value, lambda item: _mutate_value(item, mutator))
    if isinstance(value, float) and mutator.one_in(2):
        return mutator.random.choice(_ODD_FLOATS)
    return mutator.integer(value) if isinstance(value, int) else mutator.json(value)


def _mutate_metadata(metadata: dict[bytes, bytes] | None, mutator: Mutator) -> dict[bytes, bytes]:
    pairs = list((metadata or {b"stt:qa": b'{"o":0,"s":1}'}).items())
    return dict(mutator.items(pairs, lambda pair: (pair[0], mutator.json_text(pair[1]))))


def _split(table: pa.Table, mutator: Mutator) -> Splice:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        batches = table.to_batches(1 if mutator.one_in(20) else None)
        for batch in batches or [pa.RecordBatch.from_pylist([], table.schema)]:
            writer.write_batch(batch)
    schema, *others = (
        message.serialize().to_pybytes() for message in pa.ipc.MessageReader.open_stream(sink.getvalue())
    )
    shared = len(others) - 1 if mutator.one_in(4) else 0
    return Splice(schema + b"".join(others[:shared]), b"".join(others[shared:]) + END_OF_STREAM)
