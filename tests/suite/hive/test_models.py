"""Store models against the oracle, which reads arrays with zarr-python, and against the validator."""

from random import Random

import pytest
import zarr

from conformance import wire
from conformance.forge.draws import Choices, Tape
from conformance.report.findings import Severity
from conformance.suite.engine.expectation import Refusal, permitted_by
from conformance.suite.engine.registry import capabilities, large_groups
from conformance.suite.hive import reading
from conformance.suite.hive.model_cases import SPARSE_FORMS
from conformance.validate.engine.plan import Job
from conformance.validate.hive import validate
from reference.storage import LocalStore

OPERATIONS = [reading.PRODUCTS, reading.LEAVES, reading.CELLS, reading.COORDINATE, reading.SHARED_CELLS]
EVERYTHING = frozenset(capabilities())
SMALL_STORES = {
    group.id_of(case): (group, case)
    for group in large_groups()
    if group.operation in OPERATIONS
    for case in group.cases
    if case.size < 300
}
UNUSUAL_ERRORS = {
    # Each product is sound. Only their covers cannot be combined.
    "9/one-convention/kinds-of-leaf.shared-cells/no-shard-in-common": set(),
    "9/one-convention/kinds-of-leaf.shared-cells/full-leaves": set(),
    "6.1/commit-stamp/faulty-stamps/still-commit": {"mortie/6.1/stamp-complete", "mortie/7.1/envelope"},
}


def errors_in(path):
    job = Job(LocalStore(path))
    validate(job)
    return set(job.findings.broken(Severity.ERROR))


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda each: each.name)
def test_the_oracle_and_the_validator_agree_with_drawn_models(operation, tmp_path):
    for seed in range(15):
        drawn = operation.generate_dataset(Random(seed), EVERYTHING)
        path = drawn.arguments["store"].copy_into(tmp_path / str(seed))
        found = operation.oracle(**{**drawn.arguments, "store": str(path)})
        assert sorted(found) == sorted(drawn.result), seed
        assert found or operation is reading.PRODUCTS, seed
        assert errors_in(path) == set(), seed


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda each: each.name)
def test_a_generator_keeps_to_the_capabilities_and_shrinks_to_one_leaf_a_product(operation):
    for seed in range(10):
        assert not operation.generate_dataset(Random(seed), frozenset()).needs
    plainest = operation.generate_dataset(Tape(Choices()), EVERYTHING).arguments["store"].content
    leaves = [key for key in plainest if key.endswith(".zarr/zarr.json")]
    assert len(leaves) == (2 if operation is reading.SHARED_CELLS else 1)


@pytest.mark.large
def test_each_made_store_is_valid_unless_it_is_to_be_refused(tmp_path):
    seen, wrong = {}, {}
    for name, (group, outline) in SMALL_STORES.items():
        case = outline.made()
        store = case.datasets["store"]
        if store.name in seen:
            assert seen[store.name] == store.content, name
            continue
        seen[store.name] = store.content
        errors = errors_in(store.copy_into(tmp_path / str(len(seen))))
        usual = {group.requirement.id} if isinstance(case.expect, Refusal) else set()
        if errors != UNUSUAL_ERRORS.get(name.partition("/")[2], usual):
            wrong[name] = errors
    assert len(seen) > 150 and wrong == {}


@pytest.mark.parametrize("name", SPARSE_FORMS)
def test_zarr_python_finds_zeros_just_where_chunks_were_left_out(name, tmp_path):
    case = SMALL_STORES[f"mortie/6.1/unwritten-chunks/sparse-storage/{name}"][1].made()
    path = case.datasets["store"].copy_into(tmp_path)
    words = zarr.open_array(path, path="-4/1/-41.zarr/5/morton", mode="r")[:].tolist()
    assert words.count(0) == 256 - 3 * 16
    assert wire.encode(reading.COORDINATE.result, words) == permitted_by(case.expect)[0]
