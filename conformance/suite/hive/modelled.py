"""Questions about a store model, with the answers that the model gives, and generators of them."""

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from conformance.forge.draws import apart
from conformance.forge.hive import draws
from conformance.forge.hive.encoding import Encoding, write
from conformance.forge.hive.model import Model, Product
from conformance.suite.engine.case import Dataset
from conformance.suite.engine.operation import Capability, Modelled
from conformance.suite.hive.capabilities import (
    ANY_ZARR,
    GROUPING,
    VERSIONED,
    WINDOW_ONLY,
    WINDOWS,
    for_layout,
)

Answer = Callable[[Product, str | None], list[Any]]

shards: Answer = Product.shards
cells: Answer = Product.cells
words: Answer = Product.words

_GENERATED = "hive/generated"


def needs_of(model: Model, encoding: Encoding) -> list[Capability]:
    manifests = [product.manifest for product in model.values()]
    layouts = [need for each in manifests for need in for_layout(each.version, each.grouping)]
    return layouts + [VERSIONED] * any(form.versioned for form in encoding.leaves)


def selection(
    answer: Answer, name: str, model: Model, encoding: Encoding, product: str | None, window: str | None
) -> Modelled:
    arguments = {"store": Dataset(name, write(model, encoding)), "product": product, "window": window}
    return Modelled(arguments, answer(model[product], window), needs_of(model, encoding))


def listing(name: str, model: Model, encoding: Encoding) -> Modelled:
    names = sorted(product for product in model if product is not None)
    return Modelled({"store": Dataset(name, write(model, encoding))}, names, needs_of(model, encoding))


def pair(name: str, model: Model, encoding: Encoding, first: str, second: str) -> Modelled:
    shared = sorted(set(model[first].cells(None)) & set(model[second].cells(None)))
    arguments = {"store": Dataset(name, write(model, encoding)), "first": first, "second": second}
    return Modelled(arguments, shared, needs_of(model, encoding))


def scope_of(capabilities: frozenset[str]) -> draws.Scope:
    later = {2: WINDOWS, 3: WINDOW_ONLY}
    return draws.Scope(
        versions=[1, *(version for version, need in later.items() if need.name in capabilities)],
        grouping=GROUPING.name in capabilities,
        versioned=VERSIONED.name in capabilities,
        any_zarr=ANY_ZARR.name in capabilities,
    )


def generator(answer: Answer) -> Callable[[Random, frozenset[str]], Modelled]:
    def generate(rng: Random, capabilities: frozenset[str]) -> Modelled:
        scope = scope_of(capabilities)
        model, encoding = draws.any_model(rng, scope), draws.any_encoding(rng, scope)
        product = rng.choice(list(model))
        # A reader may refuse where it finds nothing, so the window has a leaf.
        window = rng.choice([leaf.window for leaf in model[product].leaves if leaf.committed])
        return selection(answer, _GENERATED, model, encoding, product, window)

    return generate


def generate_products(rng: Random, capabilities: frozenset[str]) -> Modelled:
    scope = scope_of(capabilities)
    return listing(_GENERATED, draws.any_model(rng, scope), draws.any_encoding(rng, scope))


def generate_pair(rng: Random, capabilities: frozenset[str]) -> Modelled:
    scope, near = scope_of(capabilities), draws.any_place(rng)
    manifest = apart(rng, lambda part: draws.any_manifest(part, scope, windows=False))
    one, other = (apart(rng, lambda part: draws.any_product(part, manifest, near)) for _ in range(2))
    # Likewise, the two have a cell in common.
    common = one.leaves[0]
    others = [leaf for leaf in other.leaves if not leaf.overview and not draws.overlap(leaf, common)]
    if not set(one.cells(None)) & set(other.cells(None)):
        other = replace(other, leaves=[replace(common, ranks=common.ranks[::2]), *others])
    first = rng.choice(draws.PRODUCT_NAMES)
    second = rng.choice([name for name in draws.PRODUCT_NAMES if name != first])
    model: Model = {first: one, second: replace(other, latitude=one.latitude)}
    return pair(_GENERATED, model, draws.any_encoding(rng, scope), first, second)
