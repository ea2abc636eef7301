"""The pages on the formats list the names that the code and real data use."""

import dataclasses
import json
import re

import pytest

from reference.mortie.hive import dggs, manifest, names, windows
from reference.mortie.hive.box import canonical_box
from reference.mortie.hive.ranges import parse_ranges
from reference.remote import open_store
from reference.stt import constants
from reference.stt.exact.tile_meta import TileMeta, decode_tile_meta
from reference.stt.reader import Dataset
from tests.installing import ROOT


def section(page, heading):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.search(rf"^#+ {heading}\n(.*?)(?=^#|\Z)", text, re.MULTILINE | re.DOTALL)[1]


def keys(page, heading, then=""):
    return re.findall(rf"^\| `([^`]+)` \|{then}", section(page, heading), re.MULTILINE)


def example(page, heading):
    return re.search(r"```json\n(.*?)\n```", section(page, heading), re.DOTALL)[1]


def schema(name, *path):
    found = json.loads((ROOT / f"reference/stt/exact/{name}.schema.json").read_bytes())
    for key in path:
        found = found["properties"][key]
    return found.get("items", found)


def test_section_tags():
    listed = re.findall(r"^\| (\d+) \| `(\w+)`", section("stt-payload.md", "Sections"), re.MULTILINE)
    assert listed == [(str(tag.value), tag.name) for tag in constants.Tag]


def test_tile_meta_keys():
    assert keys("stt-payload.md", "TILE_META") == [field.name for field in dataclasses.fields(TileMeta)]
    faults = []
    assert decode_tile_meta(example("stt-payload.md", "TILE_META").encode(), faults.append).st == "u32"
    assert not faults


def test_columns_geometry_and_capabilities():
    assert tuple(keys("stt-payload.md", "CORE columns")) == constants.CORE_COLUMNS
    assert keys("stt-payload.md", "Geometry") == [f"geoarrow.{kind}" for kind in constants.GeometryKind]
    assert keys("stt-manifest.md", "Capabilities") == list(constants.Capability)


def test_quantization_keys():
    templates = Dataset(open_store(str(ROOT / "vectors/datasets/stt/grid-altitudes"))).manifest.templates
    (grid,) = {found for data in templates.values() for found in re.findall(rb'\{"x0".*?\}', data)}
    assert set(keys("stt-payload.md", "Quantized coordinates")) == json.loads(grid).keys()
    text = section("stt-payload.md", "Quantized coordinates")
    assert constants.QUANT_KEY.decode() in text and f"m / {constants.METRES_PER_DEGREE}" in text


@pytest.mark.parametrize(
    ("page", "heading", "path", "others"),
    [
        ("stt-manifest.md", "Keys", ["manifest"], ["adaptiveBoundaries"]),
        ("stt-manifest.md", "The directory object", ["manifest", "directory"], []),
        ("stt-metadata.md", "Keys", ["metadata"], list(schema("manifest", "metadata")["properties"])),
        ("stt-metadata.md", "Summary tier", ["metadata", "summary_tier"], []),
        ("stt-metadata.md", "Content fingerprint", ["manifest", "metadata", "content_fingerprint"], []),
        ("stt-time.md", "Levels of detail", ["metadata", "temporal_lod"], []),
    ],
)
def test_keys_are_those_of_the_schemas(page, heading, path, others):
    described = schema(*path)
    assert set(keys(page, heading)) == {*described["properties"], *others}
    if "| Required |" in section(page, heading):
        assert set(keys(page, heading, " yes")) == set(described["required"])


def test_lod_contracts_and_methods():
    text = section("stt-time.md", "Levels of detail")
    assert all(f"`{name}`" in text for pair in constants.LOD_CONTRACTS for name in pair if name)


def test_hive_names_are_those_of_a_store():
    page = "hive-layout.md"
    store = ROOT / "vectors/datasets/hive/yearly"
    document = json.loads((store / manifest.MANIFEST_NAME).read_bytes())
    assert all(f"`{key}`" in section(page, "The manifest") for key in [*document, *manifest.SPECS.values()])
    assert {*document["temporal"], "windows"} == set(keys(page, "The temporal block"))
    assert all(f"`{name}`" in section(page, "The temporal block") for name in windows.SCHEDULES)
    leaves = list(store.rglob("*.zarr/zarr.json"))
    assert leaves
    for path in leaves:
        stamp = json.loads(path.read_bytes())["attributes"]["morton_hive_commit"]
        assert stamp.keys() <= set(keys(page, "The commit stamp"))
        assert stamp["coverage"].keys() <= set(keys(page, "Coverage in the stamp"))
    assert dggs.CONVENTION_UUID in section(page, "The arrays")


def test_hive_examples():
    page = "hive-layout.md"
    forms = [(manifest.Manifest(1, 2, 4), None)]
    forms += [(manifest.Manifest(version, 2, 4, schedule="yearly"), "2025") for version in (2, 3)]
    leaves = " | ".join(f"`{names.leaf_name(store, '411', window)}`" for store, window in forms)
    assert leaves in section(page, "Names in a node")
    assert canonical_box(["4111", "4112", "4121"]) == ["411", "4121", None, None]
    assert '`["411", "4121", null, null]`' in section(page, "Coverage in the stamp")
    assert "412" in parse_ranges(json.loads(example(page, "The root coverage file")))
