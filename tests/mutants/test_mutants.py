"""The suite catches every mutant by its own requirement, and passes every lawful variant."""

import pytest

from conformance.mutants.engine.catalogue import PARTS, variants
from conformance.mutants.engine.stage import Stage
from conformance.mutants.engine.trial import try_variant
from conformance.mutants.engine.variant import Lawful, Mutant, Variant
from conformance.suite.engine import vectors
from conformance.suite.engine.profiles import WORDS
from conformance.suite.engine.registry import large_groups
from reference.catalogue import catalogue as requirements
from reference.discovery import declared_in
from reference.requirement import Level
from tests.adapters import INVALID_PREFIX, PREFIX, VALID, errors, write


@pytest.fixture(scope="module")
def stage():
    with Stage() as stage:
        yield stage


@pytest.mark.parametrize("part", PARTS)
def test_no_survivor_and_no_false_alarm(stage, part):
    # `tox -e large` puts the large cases to the lawful variants.
    suites = {Lawful: vectors.load(), Mutant: vectors.load() + large_groups()}
    results = [try_variant(stage, each, suites[type(each)]) for each in declared_in(part, Variant)]
    assert results
    assert {each.variant.name: each.detail for each in results if not each.right} == {}


def test_the_catalogue_covers_both_specifications():
    mutants = [each for each in variants().values() if isinstance(each, Mutant)]
    assert len(mutants) >= 150
    assert {each.breaks.spec for each in mutants} == {"mortie", "stt"}
    assert all(each.edits or each.wraps for each in variants().values())


def test_every_stt_must_has_a_mutant():
    """Retention is a duty of a deploy, which no operation performs. The validator's tests cover it."""
    binding = {
        each.id
        for each in requirements().values()
        if each.spec == "stt" and each.level is Level.MUST and not each.unobservable
    }
    broken = {each.breaks.id for each in variants().values() if isinstance(each, Mutant)}
    assert binding - broken == {"stt/2/retention"}


def test_the_score_can_fall(stage):
    """Real changes under false labels: the stage knows a variant by its name alone."""
    suite = [group for group in vectors.load() if group.requirement.id == PREFIX]
    faulty = next(
        each for each in variants().values() if getattr(each, "breaks", None) == requirements()[PREFIX]
    )
    innocent = requirements()["mortie/11.3/end-ceiling"]
    assert not try_variant(stage, Mutant(faulty.name, innocent, ""), suite).right
    assert not try_variant(stage, Lawful(faulty.name, [WORDS], ""), suite).right


def test_the_command(cli):
    result = cli("mutants", "--verbose", PREFIX)
    assert result.returncode == 0 and f"caught by {PREFIX}/" in result.stdout
    assert cli("mutants", "no-such-mutant").returncode == 2


def test_a_report_names_the_mutant_that_fails_alike(cli, tmp_path):
    cli("run", "--target", write(tmp_path, VALID.replace("<= 12", "<= 15")), "--report", "r.json")
    causes = {each.difference for each in variants().values() if isinstance(each, Mutant)}
    assert errors(tmp_path / "r.json")[INVALID_PREFIX]["likely_cause"] in causes

    cli(
        "run",
        "--target",
        write(tmp_path, VALID.replace("<= 12", "<= 12 or word >> 60 == 14")),
        "--report",
        "r.json",
    )
    assert "likely_cause" not in errors(tmp_path / "r.json")[INVALID_PREFIX]
