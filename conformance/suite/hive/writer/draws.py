"""Draws a store model with the forge, and then observations that give it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from random import Random

from conformance.forge.draws import apart, one_in, several
from conformance.forge.hive import draws
from conformance.forge.hive.model import Product
from conformance.suite.engine.operation import Modelled
from conformance.suite.hive.capabilities import WRITES, WRITES_GROUPING, WRITES_SPHERICAL
from conformance.suite.hive.writer.request import Request
from reference.mortie.hive.dggs import AUTHALIC
from reference.mortie.hive.ids import descendant, order_of_id
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.runs import MS, Observation
from reference.mortie.hive.windows import Window, calendar_window

DEEPEST = 9
"""The greatest depth of a leaf to write. Its arrays have a place for each of 4^depth cells."""
SECONDS = range(calendar_window("yearly", "0001").start, calendar_window("yearly", "9999").end)

_ANY_YEAR = calendar_window("yearly", "2025")


def generator(runs: int) -> Callable[[Random, frozenset[str]], Modelled]:
    def generate(rng: Random, capabilities: frozenset[str]) -> Modelled:
        versions = [version for version, need in WRITES.items() if need.name in capabilities]
        scope = draws.Scope(versions or [1], grouping=WRITES_GROUPING.name in capabilities)
        manifest, near = apart(rng, partial(draws.any_manifest, scope=scope)), draws.any_place(rng)
        # The runs draw their shards by one place, so that they often meet.
        products = several(rng, partial(draws.any_product, manifest=manifest, near=near), runs, runs)
        observed = [apart(rng, partial(any_observations, product=sources_of(each))) for each in products]
        latitude = products[0].latitude if WRITES_SPHERICAL.name in capabilities else AUTHALIC
        return Modelled(Request(manifest, observed, latitude).arguments)

    return generate


def sources_of(product: Product) -> Product:
    """Without what a writer is not asked for: overviews, debris and shards of other orders."""
    order = product.manifest.shard_order
    kept = [leaf for leaf in product.leaves if leaf.committed and not leaf.overview]
    return replace(product, leaves=[leaf for leaf in kept if order_of_id(leaf.shard) == order])


def any_observations(rng: Random, product: Product) -> list[Observation]:
    found = list(_observations(rng, product))
    if one_in(rng, 2):
        rng.shuffle(found)
    return found


def _observations(rng: Random, product: Product) -> Iterator[Observation]:
    for leaf in product.leaves:
        for rank in leaf.ranks:
            cell = descendant(leaf.shard, rank, product.depth(leaf))
            for _ in range(rng.choice((1, 1, 2, 3))):
                yield Observation(cell, _any_time(rng, _span(product.manifest, leaf.window)))


def _span(manifest: Manifest, label: str | None) -> Window:
    return _ANY_YEAR if label is None else manifest.window(label)


def _any_time(rng: Random, span: Window) -> int:
    first, last = span.start * MS, span.end * MS - 1
    return rng.choice(((first + last + 1) // 2, first, last, last + 1 - MS, rng.randint(first, last)))
