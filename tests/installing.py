"""Lets tests install the project without reaching a package index."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).parents[1]
LIBRARIES = sysconfig.get_path("purelib")


def offline_pip():
    """An environment in which pip borrows the build backend and the dependencies from this one."""
    # pip reads this 0 as "no isolation".
    return os.environ | {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0", "PYTHONPATH": LIBRARIES}


def head():
    """The commit that is checked out, or what `init` writes when there is none."""
    if not (ROOT / ".git").exists():
        return "COMMIT"
    return subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()


def install_kit(folder, source):
    """Make an environment that has the kit as a user's has, and return its site-packages."""
    venv.create(folder)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    flags = ["--quiet", "--no-compile", "--ignore-installed", "--no-deps"]
    subprocess.run([*pip, "install", *flags, source], env=offline_pip(), check=True)
    # A folder named in a .pth file has its own .pth files ignored, so the checkout stays out of sight.
    (site,) = folder.glob("lib/*/site-packages")
    (site / "libraries.pth").write_text(LIBRARIES)
    return site
