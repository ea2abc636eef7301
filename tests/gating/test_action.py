"""The GitHub Action: linted, and its commands run as GitHub would run them."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.adapters import INVALID_PREFIX, SOUND, VALID, write
from tests.installing import ROOT, offline_pip

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def run_step(name, folder, context):
    """Run one step, and add its outputs to `context`."""
    step = next(each for each in ACTION["runs"]["steps"] if each["id"] == name)
    defaults = {f"inputs.{key}": each.get("default") for key, each in ACTION["inputs"].items()}
    defaults["steps.install.outputs.libraries"] = ""
    env = {key: (defaults | context)[value.strip("${} ")] for key, value in step["env"].items()}
    output = folder / "output"
    env |= {
        "RUNNER_TEMP": str(folder),
        "RUNNER_OS": "Linux",
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_OUTPUT": str(output),
        "GITHUB_STEP_SUMMARY": str(folder / "summary"),
    }
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    base = offline_pip() if name == "install" else os.environ
    result = subprocess.run(
        command, cwd=folder, env={**base, **env}, capture_output=True, text=True, check=False
    )
    assert output.exists(), result.stderr
    for key, _, value in (line.partition("=") for line in output.read_text().splitlines()):
        context[f"steps.{name}.outputs.{key}"] = value
    return result


def test_the_install_step(tmp_path):
    context = {"steps.python.outputs.python-path": sys.executable}
    assert run_step("install", tmp_path, context).returncode == 0
    assert Path(context["steps.install.outputs.kit"]).with_name("conformance").exists()
    assert context["steps.install.outputs.libraries"].endswith(str(Path(sys.executable).parents[1] / "lib"))


def test_the_kit_is_started_with_its_libraries(tmp_path):
    kit = tmp_path / "kit"
    kit.write_text('#!/bin/sh\necho "libraries: $LD_LIBRARY_PATH"\n')
    kit.chmod(0o755)
    context = {"steps.install.outputs.kit": str(kit), "steps.install.outputs.libraries": "/python/lib"}
    assert "\nlibraries: /python/lib\n" in run_step("run", tmp_path, context | {"inputs.target": "x"}).stdout


def test_a_failure_gives_annotations_a_summary_and_a_red_job(tmp_path):
    source = VALID.replace("    return", "    assert word >> 60 < 13, '100%\\n::add-mask::x'\n    return")
    target = write(tmp_path, source, "a $(touch hacked) b.py")
    context = {"steps.install.outputs.kit": sys.executable, "inputs.target": target}
    result = run_step("run", tmp_path, context)
    assert result.returncode == 1
    token = re.match(r"::stop-commands::(\w{32,})\n", result.stdout)[1]
    annotations = result.stdout.partition(f"\n::{token}::\n")[2].splitlines()
    assert annotations[0].startswith(f"::error title={INVALID_PREFIX}::") and "100%25" in annotations[0]
    assert all(line.startswith(("::error title=", "::warning title=")) for line in annotations)
    assert INVALID_PREFIX in (tmp_path / "summary").read_text()
    assert len(list(Path(context["steps.run.outputs.reports"]).iterdir())) == 6
    assert not (tmp_path / "hacked").exists()


def test_a_pass_with_every_input(tmp_path):
    inputs = {
        "target": write(tmp_path, SOUND),
        "python": sys.executable,
        "baseline": write(tmp_path, "version = 1", "known.toml"),
        "only": "mortie/1/prefix\nmortie/1/null-*\n",
        "random": "5",
        "strict": "true",
        "large": "false",
    }
    assert inputs.keys() == ACTION["inputs"].keys()
    context = {f"inputs.{key}": value for key, value in inputs.items()}
    result = run_step("run", tmp_path, {**context, "steps.install.outputs.kit": sys.executable})
    assert result.returncode == 0 and "matches" in result.stdout and "::error" not in result.stdout
    assert "--no-large" in (tmp_path / "summary").read_text()


def test_actionlint_accepts_the_action_and_the_workflow_from_init(cli, tmp_path):
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not installed")
    cli("init")
    workflows = tmp_path / ".github/workflows"
    workflows.mkdir(parents=True)
    shutil.copy(ROOT / "action.yml", tmp_path)
    text = (tmp_path / "adapter/github-workflow.yml").read_text()
    (workflows / "init.yml").write_text(re.sub(r"OWNER/mortie-stt-conformance@\w+", "./", text))
    # actionlint reads only the metadata of an action, so its steps are linted as a workflow's too.
    inputs = {key: {"type": "string"} for key in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    (workflows / "steps.yml").write_text(yaml.safe_dump(steps))
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    result = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout
