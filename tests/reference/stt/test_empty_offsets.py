"""Arrays without rows may lack their one offset. pyarrow validates them, and then crashes on some."""

from dataclasses import replace

import pytest

from conformance.forge.stt.arrow import Ipc
from conformance.forge.stt.columns import Forms
from conformance.forge.stt.recipe import Piece, Recipe
from conformance.suite.stt.specimens.scenes import at, having, lines, points, polygons, tile, timed
from conformance.validate.engine.plan import Job
from conformance.validate.stt import validate
from reference.storage import MemoryStore
from reference.stt.fast.features import decode_payloads
from reference.stt.reader import Dataset


def tiles(count, filled):
    """Some have no rows, and some have rows without rings or without categories."""
    for hour in range(count):
        trips = timed(lines(hour, "lines"), (0, 1, 2), None, None)
        layers = [having(points(hour), properties=[{}] * 3), trips, polygons(hour, "plots", filled=[0, 1])]
        made = tile(*layers)
        if hour % 4 == 3:
            layers[2] = having(layers[2], geometry=[(), ()], triangles=[None, None])
        elif hour % 4 not in filled:
            layers = [replace(layer, features=()) for layer in layers]
        yield replace(made, time_start=at(hour), layers=tuple(layers))


@pytest.mark.parametrize(("count", "filled"), [(1, ()), (4, (0, 2)), (4, (1,)), (80, (0, 2)), (80, ())])
@pytest.mark.parametrize("categories", [{}, {"kind": []}])
def test_they_are_read_and_judged_as_with_their_offset(count, filled, categories):
    def outcome(ipc):
        forms = [Forms(ipc=ipc, categories=categories)] * 3
        files = Recipe([Piece(each, forms) for each in tiles(count, filled)]).files
        dataset, job = Dataset(MemoryStore(files)), Job(MemoryStore(files))
        read = [each.layers for each in dataset.read_many(dataset.entries())]
        assert decode_payloads(list(dataset.payloads(dataset.entries())), dataset.manifest.templates) == read
        validate(job)
        return read, set(job.findings.tallies)

    assert outcome(Ipc(no_lone_offset=True)) == outcome(Ipc())
