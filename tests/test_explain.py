"""`conformance explain` states the rule, shows the fault and says where to read more."""

import json
import re

from conformance.catalogue import requirements
from conformance.explanation import LINKS, PAGES, explain, stored_operations
from reference.catalogue import SPECIFICATIONS
from tests.installing import ROOT


def examples_of(name):
    """Map each group that is shown, with its operation, to the name of its example."""
    found = re.findall(r"^(\S+): .* of (\w+)\n(?:.+\n)+?  Example \((\S+)\)", explain(name), re.MULTILINE)
    return {(group, operation): case for group, operation, case in found}


def is_faulty(case):
    return case["expect"]["kind"] in ("refusal", "survival") or case["expect"].get("or_refusal")


def test_every_example_shows_the_fault_and_not_the_control():
    shown = {key: examples_of(key) for key in requirements()}
    for operation, document in stored_operations().items():
        for group in document["groups"]:
            cases = {case["name"]: case for case in group["cases"]}
            example = cases[shown[group["requirement"]][group["name"], operation]]
            place = group["requirement"], group["name"]
            if any(case["expect"]["kind"] == "refusal" for case in cases.values()):
                assert example["expect"]["kind"] == "refusal", place
            if any(map(is_faulty, cases.values())):
                assert is_faulty(example), place
            if any(case["expect"].get("value") is False for case in cases.values()):
                assert example["expect"].get("value") is not True, place
            if any("datasets/stt/plain" not in case["input"].values() for case in cases.values()):
                assert "datasets/stt/plain" not in example["input"].values(), place


def test_a_case_id_shows_that_case():
    assert "directory-bomb" in examples_of("stt/11/directory-bounded").values()
    assert "leaf-bomb" in examples_of("stt/11/directory-bounded/refused-by-list/leaf-bomb").values()


def test_no_operation_gives_a_value_of_the_stored_datasets_as_its_rule():
    values = set()
    for path in ROOT.glob("vectors/datasets/stt/*/manifest.json"):
        values |= set(
            re.findall(r'"(?:\w*bucket_ms|start|end)": ?(\d{4,})', path.read_text(errors="replace"))
        )
    # Datasets also sit at machine boundaries, which a rule may well name.
    values -= {str(2**bits + step) for bits in range(65) for step in (-2, -1, 0, 1)}
    assert "3600000" in values
    for name in stored_operations():
        rule = explain(name).partition("  Example")[0]
        assert not values & set(re.findall(r"\d+", rule.replace(",", ""))), name


def test_everything_links_to_its_specification():
    assert LINKS.keys() == SPECIFICATIONS.keys()
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    for spec, links in LINKS.items():
        names = [key for key in requirements() if key.startswith(f"{spec}/")]
        names += [path.stem for path in ROOT.glob(f"vectors/{spec}/*.json")]
        for text in (readme, *map(explain, [None, *names])):
            assert all(link in text for link in links), text
    assert all((ROOT / page).exists() for page in PAGES.values())
    assert "docs/stt-payload.md" in explain("stt/payload/coordinate-quantization")


def test_exported_vectors_hold_schemas_that_judge_a_manifest(cli, tmp_path):
    from jsonschema import Draft202012Validator

    def read(name):
        return json.loads((tmp_path / "out" / name).read_bytes())

    assert cli("vectors", "export", "out").returncode == 0
    manifest = read("datasets/stt/plain/manifest.json")
    schema = Draft202012Validator(read("manifest.schema.json"))
    assert schema.is_valid(manifest)
    assert not schema.is_valid(read("datasets/stt/pack-length-as-text/manifest.json"))
    metadata = Draft202012Validator(read("metadata.schema.json"))
    assert metadata.is_valid(manifest["metadata"]) and not metadata.is_valid({})
    assert cli("vectors", "check", "word_order", "--vectors", "out").returncode == 0
