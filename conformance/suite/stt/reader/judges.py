"""Judges of a reader's answers."""

from collections.abc import Iterator

from conformance.forge.stt.recipe import HOUR
from conformance.suite.engine.operation import Miss, Trial
from conformance.suite.stt.comparison import Leeway, by_address, tile_misses, wrong


def same_listing(trial: Trial) -> Miss | None:
    def misses() -> Iterator[Miss]:
        for place, right, found in (yield from by_address(trial.permitted[0], trial.actual, HOUR)):
            for name in right:
                if name != "bucket_ms" and found[name] != right[name]:
                    yield wrong(place, name, right[name], found[name])

    return next(misses(), None)


def same_tiles(trial: Trial) -> Miss | None:
    leeway = Leeway(any_triangles=trial.arguments["triangulate"])
    return next(tile_misses(trial.permitted[0], trial.actual, HOUR, leeway), None)


def names_the_cause(trial: Trial) -> Miss | None:
    names, message = trial.permitted[0], trial.actual
    if names is None:
        return None if message is None else Miss("The target refused a valid dataset.")
    if message is None:
        return Miss("The target accepted a dataset that it must refuse.")
    lacking = [name for name in names.split() if name not in message.lower()]
    return Miss(f"The refusal does not name {' or '.join(lacking)}.") if lacking else None
