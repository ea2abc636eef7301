"""The manual says what the product does."""

import re
import runpy
import shlex

import pytest

from conformance.api.arguments import all_limits
from conformance.catalogue import requirements
from tests.installing import ROOT

PAGES = [
    ROOT / "README.md",
    *ROOT.glob("docs/*.md"),
    *ROOT.glob("*/README.md"),
    *ROOT.glob("examples/*/*.md"),
]
PAGES += [ROOT / "reports/upstream-faults.md"]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


def replay(session, cli):
    """Run each command of a console block, and look for each line shown. `...` stands for any text."""
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        if "conformance " not in command:
            continue
        result = cli(*shlex.split(command.rpartition("conformance ")[2], comments=True))
        output = result.stdout + result.stderr
        assert "Traceback" not in output and (shown or result.returncode == 0), output
        for part in re.split(r"\n|\.\.\.", shown):
            assert part.strip() in output, f"{command} gave:\n{output}"


def test_the_readme_shows_real_runs(cli):
    pytest.importorskip("mortie")
    sessions = [text for kind, text in BLOCK.findall(text_of("README.md")) if kind == "console"]
    assert len(sessions) >= 2
    for session in sessions:
        replay(session, cli)


def test_ci_runs_the_test_command_of_the_readme():
    (command,) = re.findall(r"^python3 .*/tox$", text_of("README.md"), re.MULTILINE)
    assert f"\n{command}\n" in text_of(".ci/run")


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)", text_of("README.md")))
    assert linked == {page.name for page in ROOT.glob("docs/*.md")}


def test_the_readme_takes_its_figures_from_the_pages():
    figures = [
        (figure, page)
        for text, page in re.findall(r"\[([^]]*)\]\((docs/[\w-]+\.md)#", text_of("README.md"))
        for figure in re.findall(r"\d[\d.,\N{EN DASH}]*x", text)
    ]
    assert figures
    for figure, page in figures:
        assert f"| {figure} |" in text_of(page)
    mutants = re.findall(r"^\| Mutants of .*?\| (\d+) \|", text_of("docs/assurance.md"), re.MULTILINE)
    assert f"all {sum(map(int, mutants))} mutants" in text_of("README.md")


def test_the_tutorial_ends_green(cli, tmp_path):
    (tmp_path / "adapter.py").touch()
    for kind, text in BLOCK.findall(text_of("docs/testing.md")):
        if kind == "python":
            (tmp_path / "adapter.py").write_text(text)
        elif kind == "console":
            replay(text, cli)
    assert cli("run", "--target", "adapter.py").returncode == 0


def test_the_library_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = [text for kind, text in BLOCK.findall(text_of("docs/library.md")) if kind == "python"]
    assert examples
    names = {}
    for example in examples:
        exec(example, names)


def test_the_requirements_page_is_current():
    generator = runpy.run_path(str(ROOT / "docs/generate.py"))
    assert generator["render"]() == text_of("docs/requirements.md"), "run: python docs/generate.py"
    assert generator["render_quantities"]() == text_of("docs/quantities.md"), "run: python docs/generate.py"


def test_the_limits_page_has_every_limit():
    listed = re.findall(r"^\| `([a-z-]+)` \| ([0-9,]+)( [MG]iB)? \|", text_of("docs/limits.md"), re.MULTILINE)
    units = {"": 1, " MiB": 1 << 20, " GiB": 1 << 30}
    stated = {name: int(number.replace(",", "")) * units[unit] for name, number, unit in listed}
    assert stated == {name: limit.default for name, limit in all_limits().items()}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_ids_lead_somewhere(page):
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    assert set(re.findall(r"`((?:mortie|stt|protocol)/[\w.]+/[\w-]+)`", text)) <= requirements().keys()
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`]*`", "", text)):
        path = page.parent / name if name else page
        assert path.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
