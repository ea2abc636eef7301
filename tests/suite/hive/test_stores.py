"""The reader's stores against the validator, and its operations on stores that upstream wrote."""

import pytest

from conformance.report.findings import Severity
from conformance.suite.engine.shipped import SHIPPED
from conformance.suite.hive import reading
from conformance.suite.hive.judging import compacted
from conformance.validate.engine.plan import Job
from conformance.validate.hive import validate
from reference.mortie.hive.reader import open_product
from reference.storage import LocalStore

STORES = SHIPPED / "datasets/hive"
FAULTS = {
    "bad-endpoint": {"7.3/endpoint-string"},
    "bitmap-not-zstd": {"7.2/zstd-stream"},
    "cut-manifest": {"6.1/manifest"},
    "foreign-root": {"7.3/required-keys"},
    "mixed-latitudes": {"9/one-convention"},
    "no-manifest": {"6.1/manifest"},
    "not-products": {"6.5/product-name", "6.5/base-exclusion"},
    "short-bitmap": {"7.2/bitmap-size"},
}
# The validator cannot judge a version that it does not know.
JUDGED = sorted(path.name for path in STORES.iterdir() if path.name != "version4")


@pytest.mark.parametrize("name", JUDGED)
def test_a_store_has_the_fault_that_it_is_named_for_and_no_other(name):
    job = Job(LocalStore(STORES / name))
    validate(job)
    assert {each.removeprefix("mortie/") for each in job.findings.broken(Severity.ERROR)} == FAULTS.get(
        name, set()
    )


@pytest.mark.parametrize(
    ("store", "product", "window", "leaves"),
    [
        ("serc_hive", None, None, 6),
        ("overview_hive", "atl06", None, 7),
        ("overview_hive", "atl06_windows", "2019", 7),
        ("zagg061_column_fine", None, None, 1),
        ("zagg061_demoted", None, None, 1),
        ("zagg061_versioned", None, None, 1),
        ("zagg061_windowed", None, "2019", 1),
    ],
)
def test_the_oracle_and_moczarr_agree_on_real_stores(corpus, store, product, window, leaves):
    pytest.importorskip("moczarr")
    from conformance.targets.adapters import moczarr

    given = str(corpus / "hive" / store), product, window
    shards, cells = reading.LEAVES.oracle(*given), reading.CELLS.oracle(*given)
    assert len(shards) == leaves and shards == moczarr.hive_leaves(*given)
    assert compacted(cells) == compacted(moczarr.hive_cells(*given))
    stamps = [
        leaf.stamp for leaf in open_product(LocalStore(given[0]), product).leaves() if leaf.window == window
    ]
    assert len(cells) == sum(stamp["cells_with_data"] for stamp in stamps)
