"""Real stores from zagg and moczarr get the findings that are known for them, and no others."""

import pytest

from reference.mortie.hive.reader import open_product, product_names
from reference.storage import LocalStore
from tests.validate.hive.specimen import errors, found, validated

DGGS, TEMPORAL = "mortie/5/dggs-block", "mortie/6.3/temporal-block"
PLACEHOLDERS = "mortie/6.1/location-words"
NODE, LAT = "mortie/6.1/undeclared-sidecar", "mortie/5/latitude-marker"
ROOT, STALE, COORD = "mortie/6.1/root-extra", "mortie/7.3/stale-shard", "mortie/5/coordinate-array"
AXIS = "mortie/5/key-spelling"
DEBRIS, SCRATCH = "mortie/6.1/debris", "mortie/6.5/not-a-product"

STORES = {
    "serc_hive": (6, {LAT: 6, AXIS: 6, DEBRIS: 1}),
    "serc_hive_pg3": (3, {DGGS: 3}),
    "overview_hive": (20, {LAT: 37, AXIS: 37, NODE: 26}),
    "multiproduct_hive": (7, {DGGS: 7, TEMPORAL: 1, PLACEHOLDERS: 120, NODE: 8, ROOT: 1, SCRATCH: 1}),
    "zagg049_minimal": (1, {LAT: 3, AXIS: 3, NODE: 2}),
    "zagg049_kitchen_sink": (1, {LAT: 3, AXIS: 3, NODE: 2}),
    "zagg049_temporal": (1, {LAT: 3, AXIS: 3, NODE: 2}),
    "zagg049_raster_toc": (1, {LAT: 1, AXIS: 1, NODE: 1}),
    "zagg049_pyramid": (0, {}),
    "zagg061_minimal": (1, {NODE: 2}),
    "zagg061_kitchen_sink": (1, {NODE: 2}),
    "zagg061_temporal": (1, {NODE: 2, ROOT: 1}),
    "zagg061_raster_toc": (1, {NODE: 1}),
    "zagg061_pyramid": (0, {}),
    "zagg061_column_fine": (1, {NODE: 2}),
    "zagg061_demoted": (1, {NODE: 6}),
    "zagg061_versioned": (1, {NODE: 2}),
    "moczarr010_versioned": (1, {AXIS: 3, NODE: 2}),
    "zagg061_windowed": (1, {NODE: 2, COORD: 1}),
    "zagg061_multiscales": (0, {ROOT: 1, STALE: 2}),
    "zagg061_uncounted": (0, {ROOT: 1, STALE: 1}),
}


def test_every_store_is_listed(corpus):
    assert {path.name for path in (corpus / "hive").iterdir() if path.is_dir()} == set(STORES)


@pytest.mark.parametrize("name", STORES)
def test_findings(corpus, name):
    leaves, expected = STORES[name]
    job = validated(LocalStore(corpus / "hive" / name))
    assert (job.facts["leaves"], found(job), job.unjudged) == (leaves, expected, [])
    assert errors(job) == expected.keys() & {DGGS, TEMPORAL, PLACEHOLDERS}


@pytest.mark.parametrize("name", STORES)
def test_the_reader_finds_the_stamped_cells(corpus, name):
    store = LocalStore(corpus / "hive" / name)
    products = [open_product(store, product) for product in product_names(store) or [None]]
    leaves = [(product, leaf) for product in products for leaf in product.leaves()]
    assert len(leaves) == STORES[name][0]
    for product, leaf in leaves:
        assert len(list(product.cells(leaf))) == leaf.stamp["cells_with_data"]
