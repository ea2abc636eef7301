"""Judges of a reader's answers."""

from collections.abc import Iterator

from conformance.suite.engine.operation import Miss, Trial
from conformance.suite.stt.comparison import Leeway, by_address, tile_misses, wrong
from reference.jsontext import NotJson, parse_json
from reference.limits import JSON_BYTES, OverLimit
from reference.storage import Missing, NotAnObject
from reference.stt.constants import MANIFEST_KEY


def base_width(trial: Trial) -> int | None:
    """None if no tile states a width, or if the manifest gives none. The dataset may be a path or a URL."""
    from reference.remote import open_store

    if all(tile["bucket_ms"] is None for tile in (*trial.permitted[0], *trial.actual)):
        return None
    try:
        manifest = parse_json(open_store(trial.arguments["dataset"]).read(MANIFEST_KEY, JSON_BYTES))
        width = manifest["metadata"]["temporal_bucket_ms"]
    except (Missing, NotAnObject, NotJson, OverLimit, KeyError, TypeError):
        return None
    return width if type(width) is int else None


def same_listing(trial: Trial) -> Miss | None:
    def misses() -> Iterator[Miss]:
        for place, right, found in (
            yield from by_address(trial.permitted[0], trial.actual, base_width(trial))
        ):
            for name in right:
                if name != "bucket_ms" and found[name] != right[name]:
                    yield wrong(place, name, right[name], found[name])

    return next(misses(), None)


def same_tiles(trial: Trial) -> Miss | None:
    leeway = Leeway(any_triangles=trial.arguments["triangulate"])
    return next(tile_misses(trial.permitted[0], trial.actual, base_width(trial), leeway), None)


def names_the_cause(trial: Trial) -> Miss | None:
    names, message = trial.permitted[0], trial.actual
    if names is None:
        return None if message is None else Miss("The target refused a valid dataset.")
    if message is None:
        return Miss("The target accepted a dataset that it must refuse.")
    lacking = [name for name in names.split() if name not in message.lower()]
    return Miss(f"The refusal does not name {' or '.join(lacking)}.") if lacking else None
