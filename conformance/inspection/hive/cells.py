"""Cells as GeoJSON and as positions."""

from conformance.inspection.antimeridian import geometry_of
from conformance.inspection.model import Document, feature
from conformance.report.outlines import cell_outline
from reference.mortie import fast
from reference.mortie.ellipsoid import AUTHALIC, SPHERICAL
from reference.mortie.exact.strings import from_decimal
from reference.mortie.hive.ids import order_of_id


def convention_of(latitude: str | None) -> str:
    """A store that records none is drawn as the specification's default."""
    return SPHERICAL if latitude == SPHERICAL else AUTHALIC


def cell_feature(cell: str, convention: str, **properties: object) -> Document:
    outline = [
        [[[round(lon, 10), round(lat, 10)] for lon, lat in ring]] for ring in cell_outline(cell, convention)
    ]
    return feature(geometry_of("Polygon", outline), {"id": cell, "order": order_of_id(cell), **properties})


def centre_of(cell: str, convention: str) -> Document:
    lat, lon = map(float, fast.cell_centre(from_decimal(cell), convention))
    return {"lon": lon - 360 * (lon > 180), "lat": lat}


def ancestor(cell: str, order: int) -> str:
    return cell[: len(cell) - max(order_of_id(cell) - order, 0)]


def order_for(cells: set[str], most: int | None) -> int:
    """Return the finest order at which these are at most `most` cells."""
    order = max(map(order_of_id, cells), default=0)
    while most and len(cells) > most and order:
        order -= 1
        cells = {ancestor(cell, order) for cell in cells}
    return order
