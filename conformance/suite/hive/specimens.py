"""Turns a model and an encoding into a case of a reader's operation, which is made at run time."""

from collections.abc import Callable
from dataclasses import dataclass, field

from conformance import wire
from conformance.forge.hive.encoding import Encoding
from conformance.forge.hive.model import Leaf, Model, Product
from conformance.suite.engine.expectation import Value
from conformance.suite.engine.family import Draft, expects
from conformance.suite.engine.operation import Modelled, Operation
from conformance.suite.hive import modelled
from conformance.suite.hive.reading import CELLS, COORDINATE, LEAVES, PRODUCTS, SHARED_CELLS
from reference.mortie.hive.manifest import Manifest

SELECTIONS = {LEAVES: modelled.shards, CELLS: modelled.cells, COORDINATE: modelled.words}


def bare(manifest: Manifest, *leaves: Leaf) -> Model:
    return {None: Product(manifest, leaves)}


def slug(operation: Operation) -> str:
    return operation.name.removeprefix("hive_").removeprefix("moc_").replace("_", "-")


def draft_of(operation: Operation, question: Modelled) -> Draft:
    expected = Value(wire.encode(operation.result, question.result))
    return expects("", expected, **question.arguments).needing(*question.needs)


@dataclass(frozen=True)
class Specimen:
    model: Model
    encoding: Encoding = field(default_factory=Encoding)
    product: str | None = None
    window: str | None = None
    other_product: str = ""
    """For hive_shared_cells."""

    def question(self, operation: Operation, name: str) -> Modelled:
        """`name` must be that of no other specimen."""
        store = f"hive/large/{name}", self.model, self.encoding
        if operation is PRODUCTS:
            return modelled.listing(*store)
        if operation is SHARED_CELLS:
            return modelled.pair(*store, self.product or "", self.other_product)
        return modelled.selection(SELECTIONS[operation], *store, self.product, self.window)

    def maker(self, operation: Operation, name: str) -> Callable[[], Draft]:
        return lambda: draft_of(operation, self.question(operation, name))
