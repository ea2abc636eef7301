from functools import cache

from conformance.fuzzing.harness import load


@cache
def seeds_of(name):
    harness = load(name)
    return [data for data in harness.seeds() if len(data) <= harness.max_length]
