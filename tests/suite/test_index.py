import pytest

from conformance.runner.run import Run, Settings
from conformance.runner.selection import candidates, select
from conformance.suite.engine import index, vectors
from conformance.suite.engine.indexing import index_text
from conformance.suite.engine.registry import large_groups, operations


@pytest.fixture(scope="module")
def suite():
    return vectors.load() + large_groups()


def test_it_is_up_to_date():
    assert index.INDEX.read_text("utf-8").splitlines() == index_text().splitlines(), (
        "run: python docs/generate.py"
    )


def test_it_leads_to_every_operation_and_group(suite):
    assert {name: index.operation_named(name) for name in index.signatures()} == operations()
    assert [each._replace(module="") for each in index.headings()] == list(map(index.Heading.of, suite))
    found = index.large_groups_of(index.headings())
    assert [group.id for group in found] == [group.id for group in large_groups()]


def ids(groups):
    return [group.id_of(case) for group in groups for case in group.cases]


def test_a_run_chooses_what_the_whole_suite_would_give(suite):
    small, large = ids(suite[:1])[0], ids(suite[-1:])[0]
    patterns = [small, large, f"{small[:-1]}?", "mortie/1/", "toc", "stt_read", "*/0", "[ms]*bomb*/*"]
    for only in [*([each] for each in patterns), [large, small]]:
        assert ids(Run(Settings("exact", only=only))._choose()) == ids(select(suite, only))


def test_one_case_has_one_candidate(suite):
    assert [each.id for each in candidates(index.headings(), ids(suite[:1])[0])] == [suite[0].id]
