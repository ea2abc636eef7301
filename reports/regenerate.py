"""Runs the suite on every real implementation, and rewrites the results in this folder."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

TARGETS = {
    **{name: name for name in ("exact", "fast", "mortie", "moczarr", "zagg")},
    "mortie-core": "examples/mortie-core",
    "stt-core": "examples/rust",
    **{name: name for name in ("healpy", "hpgeom", "cdshealpix", "healpix-geo")},
}
INTEROP = ("exact", "fast", "stt-core", "zagg", "moczarr")
ZAGG_PYTHON = ".tox/zagg/bin/python"
"""zagg needs a later Python than the kit does. `tox -e zagg --notest` makes this one."""


def conformance(*arguments: str) -> int:
    print("conformance", *arguments, flush=True)
    command = [sys.executable, "-m", "conformance", *arguments]
    return subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode


def job(name: str) -> list[str]:
    if name != "interop":
        return ["run", "--target", TARGETS[name], *["--python", ZAGG_PYTHON] * (name == "zagg")]
    targets = [f"--target={TARGETS.get(each, each)}" for each in INTEROP]
    return ["interop", *targets, f"--python=zagg={ZAGG_PYTHON}", "--timeout=60"]


def forget_the_checkout(name: str) -> None:
    """A target's tracebacks hold absolute paths, which would differ on every machine."""
    for path in Path("reports", name).glob("result.*"):
        text = path.read_bytes().replace(os.fsencode(Path.cwd()) + b"/", b"")
        path.write_bytes(re.sub(rb"/[\w/]+/\.cargo/(registry/src/[^/]+|git/checkouts)/", b"", text))


def main() -> int:
    names = [*TARGETS, "interop"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"only these of: {', '.join(names)}")
    parser.add_argument("--update-baseline", action="store_true", help="accept what has changed")
    given = parser.parse_args()
    if unknown := set(given.names) - set(names):
        parser.error(f"no such target: {min(unknown)}")
    # Reports record paths as they are given.
    os.chdir(Path(__file__).resolve().parents[1])

    statuses = {}
    for name in given.names or names:
        flags = [*job(name), "--baseline", f"reports/{name}/baseline.toml"]
        flags += [f"--report=reports/{name}/result.{suffix}" for suffix in ("json", "md", "svg")]
        statuses[name] = conformance(*flags, *["--update-baseline"] * given.update_baseline)
        forget_the_checkout(name)
    results = [f"reports/{name}/result.json" for name in TARGETS]
    statuses["matrix"] = conformance(
        "report", *results, "--report=reports/matrix.md", "--report=reports/matrix.html"
    )
    for name in (name for name, status in statuses.items() if status == 1):
        print(f"{name} differs from its baseline: see reports/{name}/result.md, or pass --update-baseline")
    return max(statuses.values())


if __name__ == "__main__":
    sys.exit(main())
