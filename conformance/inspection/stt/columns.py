"""The columns of an Arrow schema, with short names for their types."""

import pyarrow as pa

from conformance.inspection.model import Document
from reference.stt.constants import EXTENSION_NAME


def columns_of(schema: pa.Schema) -> list[Document]:
    rows = []
    for field in schema:
        extension = (field.metadata or {}).get(EXTENSION_NAME, b"").decode(errors="replace")
        rows.append({"name": field.name, "type": f"{_short(field.type)} {extension}".strip()})
    return rows


def _short(kind: pa.DataType) -> str:
    if pa.types.is_fixed_size_list(kind):
        return f"{_short(kind.value_type)}[{kind.list_size}]"
    if pa.types.is_list(kind):
        return f"list<{_short(kind.value_type)}>"
    if pa.types.is_dictionary(kind):
        return f"dictionary<{_short(kind.value_type)}>"
    return {"double": "float64", "float": "float32"}.get(str(kind), str(kind))
