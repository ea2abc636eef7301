"""How the `command` of a conformance.toml becomes a program to start."""

import shutil
from pathlib import Path

import pytest

from conformance.targets.config import split_command
from conformance.targets.target import resolve


def test_a_backslash_is_part_of_a_path_only_on_windows():
    line = r'build\adapter.exe "C:\my data\" #1'
    assert split_command(line, on_windows=True) == [r"build\adapter.exe", "C:\\my data\\", "#1"]
    assert split_command(r"my\ adapter 'a b' #1", on_windows=False) == ["my adapter", "a b", "#1"]


@pytest.mark.parametrize("name", ["build/adapter", "./adapter", "adapter", "sh"])
def test_a_program_is_found_in_the_targets_folder_unless_it_is_on_the_path(tmp_path, name):
    program = tmp_path / name
    program.parent.mkdir(exist_ok=True)
    program.touch(0o755)
    (tmp_path / "conformance.toml").write_text(f'version = 1\ncommand = ["{name}", "{name}"]')
    found, argument = resolve(str(tmp_path)).command
    assert (Path(found), argument) == (Path(shutil.which("sh")) if name == "sh" else program, name)
