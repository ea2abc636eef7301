"""Lets tests install the project without reaching a package index."""

import os
import sysconfig
from pathlib import Path

ROOT = Path(__file__).parents[1]
LIBRARIES = sysconfig.get_path("purelib")


def offline_pip():
    """An environment in which pip borrows the build backend and the dependencies from this one."""
    # pip reads this 0 as "no isolation".
    return os.environ | {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0", "PYTHONPATH": LIBRARIES}
