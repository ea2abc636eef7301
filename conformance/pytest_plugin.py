"""The plugin under its released name, for `pytest -p conformance.pytest_plugin`."""

from mortie_stt_conformance.pytest_plugin import *  # noqa: F403
