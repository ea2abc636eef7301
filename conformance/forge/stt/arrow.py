"""Arrow columns as plain lists, which are easy to edit and may be wrong on purpose.

pyarrow is imported late, since every command that lists the suite's cases imports this module.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import pyarrow as pa

    from reference.stt.exact.ipc_writer import Stream

U8, U16, U32, U64, I32, I64, F32, F64 = "uint8", "uint16", "uint32", "uint64", "int32", "int64", "f4", "f8"
"""Types, as `pyarrow.type_for_alias` names them."""
UTF8, LIST = "utf8", "list"


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    nullable: bool = False
    child: "Field | None" = None
    width: int | None = None
    """Makes a list one of fixed size."""
    categories: Sequence[str] | None = None
    """Makes text a dictionary with UInt16 keys."""
    metadata: Mapping[str, str] = field(default_factory=dict)


class Column(NamedTuple):
    field: Field
    values: Sequence[Any]


def encode(columns: Sequence[Column], metadata: Mapping[str, str], alignment: int) -> "Stream":
    """The first column gives the number of rows."""
    import pyarrow as pa

    from reference.stt.exact.ipc_writer import encode_columns

    fields, arrays = zip(*(_in_arrow(*column) for column in columns), strict=True)
    return encode_columns(pa.schema(fields, metadata), list(arrays), len(arrays[0]), alignment)


def _in_arrow(field: Field, values: Sequence[Any]) -> tuple["pa.Field", "pa.Array"]:
    import pyarrow as pa

    if field.categories is not None:
        keys = pa.array([None if each is None else field.categories.index(each) for each in values], U16)
        array = pa.DictionaryArray.from_arrays(keys, pa.array(field.categories, UTF8))
    elif field.child:
        # What lies under a null is set here, and not left to the version of pyarrow.
        lists = [(0,) * (field.width or 0) if each is None else each for each in values]
        child, items = _in_arrow(field.child, [item for each in lists for item in each])
        nulls = pa.array([each is None for each in values], "bool")
        if field.width is None:
            offsets = pa.array(accumulate(map(len, lists), initial=0), I32)
            array = pa.ListArray.from_arrays(offsets, items, pa.list_(child), mask=nulls)
        else:
            array = pa.FixedSizeListArray.from_arrays(items, type=pa.list_(child, field.width), mask=nulls)
    else:
        array = pa.array(values, field.type)
    return pa.field(field.name, array.type, field.nullable, dict(field.metadata)), array
