import functools

import pytest

from tests.upstream.builds import BUILDS, DATA, STORED

_ORIGINS = [
    *(pytest.param((build, True), id=f"stored-{build.name}") for build in STORED),
    *(pytest.param((build, False), id=f"fresh-{build.name}", marks=pytest.mark.upstream) for build in BUILDS),
]


@pytest.fixture(scope="session")
def fresh(tmp_path_factory):
    """Runs a build once, and returns its folder."""
    return functools.cache(lambda build: build.run(tmp_path_factory.mktemp("built") / build.name))


@pytest.fixture(params=_ORIGINS)
def built(request, fresh):
    """Each build with its folder: the stored ones, and under `-m upstream` all of them, made now."""
    build, stored = request.param
    return build, DATA / build.name if stored else fresh(build)
