"""What each real library gets wrong, and a second opinion on every cell that the suite rejects."""

import json
from functools import cache

import pytest

from conformance.runner.run import Run, Settings
from reference.mortie.ellipsoid import SPHERICAL
from reference.mortie.exact import geometry, words

EXPECTED = {
    "fast": (set(), set()),
    "mortie": (
        {"cell-assignment", "cell-near-pole"},
        {"centre-accuracy", "corner-accuracy", "longitude-turns", "cell-range"},
    ),
    "healpy": ({"cell-word", "cell-on-seam"}, {"corner-accuracy"}),
    "hpgeom": ({"cell-word", "cell-on-seam", "cell-near-pole"}, set()),
    "cdshealpix": (set(), {"invalid-position"}),
    "healpix-geo": (set(), {"invalid-position"}),
}


@cache
def report_of(target):
    if target != "fast":
        pytest.importorskip(target.replace("-", "_"))
    return Run(Settings(target, only=["geometry"])).perform()


def findings(target, severity):
    return [each for each in report_of(target)["findings"] if each["severity"] == severity]


@pytest.mark.parametrize("target", EXPECTED)
def test_the_requirements_that_each_breaks(target):
    found = [
        {each["requirement"].split("/")[2] for each in findings(target, kind)}
        for kind in ("error", "warning")
    ]
    assert tuple(found) == EXPECTED[target]
    assert report_of(target)["verdict"] == ("fail" if found[0] else "pass")
    assert sum(profile["cases"] for profile in report_of(target)["profiles"]) > 3000


@pytest.mark.parametrize("target", ["mortie", "healpy", "hpgeom"])
def test_healpix_geo_sides_with_the_oracle_on_each_sample(target):
    library = pytest.importorskip("healpix_geo.nested")
    samples = [sample for finding in findings(target, "error") for sample in finding["samples"]]
    assert samples
    for sample in samples:
        given = json.loads(sample["input"].partition(" ")[2])
        lat, lon, order = float(given["lat"]), float(given["lon"]), given.get("order", 29)
        ellipsoid = "sphere" if given["convention"] == SPHERICAL else "WGS84"
        third = words.from_nested(library.lonlat_to_healpix(lon, lat, order, ellipsoid).item(), order)
        assert third in geometry.cells_near(lat, lon, order, given["convention"])
        assert str(third) != sample["actual"]


def test_healpy_has_the_ranks_of_the_text():
    pytest.importorskip("healpy")
    assert Run(Settings("healpy", only=["rank_to_xy", "xy_to_rank"])).perform()["verdict"] == "pass"


def test_morties_known_fault_is_found_without_its_known_input():
    (finding,) = (each for each in findings("mortie", "error") if each["requirement"].endswith("assignment"))
    assert finding["count"] > 500
    assert 1e-11 < finding["samples"][0]["size"] < 1e-10
    assert not any('"lat":"47.0","lon":"3.0"' in sample["input"] for sample in finding["samples"])
