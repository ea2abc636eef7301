"""A project with its own `conformance`, `reference` or `vectors` works beside the installed kit."""

import os
import subprocess
import sysconfig
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.adapters import INVALID_PREFIX, LENIENT, PREFIX, SOUND, errors
from tests.installing import ROOT, install_kit

NAMES = ("conformance", "reference", "vectors")
OWN = "OWNER = 'project'\n"
PYTEST = [Path(sysconfig.get_path("scripts"), "pytest")]
PYTHON_M_PYTEST = ["-m", "pytest"]
# As setuptools writes for an editable install of a project with no src folder.
FINDER = """
import sys
from importlib.machinery import PathFinder
class Finder:
    def find_spec(name, path=None, target=None):
        return PathFinder.find_spec(name, [{folder!r}]) if name in {names!r} else None
sys.meta_path.append(Finder)
"""


@dataclass
class Layout:
    modules: list[str]
    """The project's own files, as paths from `home`."""
    home: str = "."
    tests: str = "tests"
    reached_by: str = "pytest"


PACKAGES = [f"{name}/{module}.py" for name in NAMES for module in ("__init__", "cli")]
COMMON = {
    "tests/conformance": Layout(["conformance/__init__.py"], home="tests", tests="tests/conformance"),
    "conformance": Layout(["conformance/__init__.py", "conformance/runner.py"], tests="conformance"),
    "reference": Layout(["reference/__init__.py", "reference/limits.py"]),
}
RARER = {
    "modules": Layout([f"{name}.py" for name in NAMES]),
    "no __init__": Layout([f"{name}/cli.py" for name in NAMES]),
    "PYTHONPATH": Layout(PACKAGES, home="src", reached_by="PYTHONPATH"),
    "editable, by path": Layout(PACKAGES, home="src", reached_by="path"),
    "editable, by finder": Layout(PACKAGES, home="src", reached_by="finder"),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return install_kit(tmp_path_factory.mktemp("env"), ROOT)


class Project:
    def __init__(self, folder, site, layout):
        self.folder, self.programs = folder, site.parents[2] / "bin"
        # Other installed plugins would take longer to load than the run does.
        self.environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        # Compiling the kit anew in every process would double the time.
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        home = folder / layout.home
        names = [each.removesuffix(".py").removesuffix("/__init__") for each in layout.modules]
        self.imports = "".join(
            f"import {name}\nassert {name}.OWNER == 'project'\n"
            for name in (each.replace("/", ".") for each in names)
        )
        for module in layout.modules:
            self.write(home / module, OWN)
        self.write("conftest.py", "")
        # Once while collecting, which is before the plugin's run, and once after it.
        self.write(f"{layout.tests}/test_own.py", f"{self.imports}def test(): exec({self.imports!r})\n")
        self.adapter = home / "adapter.py" if layout.reached_by == "pytest" else folder / "adapter.py"
        self.write(self.adapter, self.imports + SOUND)

        if layout.reached_by == "PYTHONPATH":
            self.environment["PYTHONPATH"] = str(home)
        (site / "project_finder.py").write_text(FINDER.format(folder=str(home), names=NAMES))
        lines = {"path": str(home), "finder": "import project_finder"}
        (site / "project.pth").write_text(lines.get(layout.reached_by, ""))

    def write(self, path, text):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text)

    def run(self, program, *arguments, status=0):
        command = [self.programs / program, *arguments]
        result = subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True, check=False
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result.stdout

    def passes(self, start, *flags, target):
        asked = [f"--conformance-target={self.adapter}", f"--conformance-only={PREFIX}"] if target else []
        output = self.run("python", *start, "-rA", "-pconformance", *flags, *asked)
        assert "test_own.py::test\n" in output
        assert (f"PASSED conformance::{PREFIX}\n" in output) == target


@pytest.mark.parametrize("name", COMMON | RARER)
def test_its_own_tests_pass_with_and_without_a_target(tmp_path, site, name):
    project = Project(tmp_path, site, (COMMON | RARER)[name])
    project.passes(PYTEST, target=name in COMMON)
    project.passes(PYTHON_M_PYTEST, target=name not in COMMON)


def test_they_pass_under_xdist(tmp_path, site):
    project = Project(tmp_path, site, RARER["editable, by path"])
    project.passes(PYTEST, "-pxdist", "-n2", target=True)


def test_the_kit_is_still_importable_beside_a_folder_of_data(tmp_path, site):
    project = Project(tmp_path, site, Layout(["reference/helper.py"]))
    project.imports += "from reference.mortie.exact import words\n"
    project.write("tests/test_own.py", f"{project.imports}def test(): pass\n")
    project.write(project.adapter, project.imports + SOUND)
    project.passes(PYTEST, target=True)


def test_the_commands_and_their_workers_use_the_kit(tmp_path, site):
    project = Project(tmp_path, site, RARER["PYTHONPATH"])
    for target in ("exact", "fast"):
        project.run("conformance", "run", "--target", target, "--only", PREFIX)
    project.run("conformance", "validate", ROOT / "vectors/datasets/stt/atlas", "--jobs", "2")

    # Only the mutants' process can name a cause.
    project.write(project.adapter, project.imports + LENIENT)
    flags = ["--target", project.adapter, "--only", INVALID_PREFIX, "--report", "r.json"]
    project.run("python", "-m", "mortie_stt_conformance", "run", *flags, status=1)
    assert errors(tmp_path / "r.json")[INVALID_PREFIX]["likely_cause"]


def test_python_m_conformance_works_beside_a_reference_package(tmp_path, site):
    project = Project(tmp_path, site, COMMON["reference"])
    project.run("python", "-m", "conformance", "validate", ROOT / "vectors/datasets/stt/atlas")
