"""Short ways to write a case for a writer."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from conformance.suite.engine.family import Draft, accepts
from conformance.suite.hive.writer.request import Request, Run
from reference.mortie.hive.dggs import AUTHALIC
from reference.mortie.hive.ids import descendant
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.runs import Observation

NOON = "2025-06-15T12:00"


def ms(time: str) -> int:
    moment = datetime.fromisoformat(time).replace(tzinfo=UTC)
    return (moment - datetime(1970, 1, 1, tzinfo=UTC)) // timedelta(milliseconds=1)


def seen(cells: str | Iterable[str], time: str | int = NOON) -> list[Observation]:
    """One observation in each cell. A string holds them with spaces between."""
    time_ms = ms(time) if isinstance(time, str) else time
    return [Observation(cell, time_ms) for cell in (cells.split() if isinstance(cells, str) else cells)]


def below(shard: str, depth: int, ranks: Iterable[int] | None = None) -> list[str]:
    return [descendant(shard, rank, depth) for rank in (range(4**depth) if ranks is None else ranks)]


def writing(name: str, manifest: Manifest, *runs: Run, latitude: str = AUTHALIC) -> Draft:
    return accepts(name, **Request(manifest, runs, latitude).arguments)
