import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.register_profile("deep", max_examples=5000, deadline=None, database=None, print_blob=True)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session")
def corpus():
    """The folder of upstream's real data, which is not ours to commit."""
    folder = os.environ.get("CONFORMANCE_CORPUS")
    if not folder:
        pytest.skip("CONFORMANCE_CORPUS does not name the folder of upstream's data")
    return Path(folder).resolve()
