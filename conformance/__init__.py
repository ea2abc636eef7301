"""The harness: runs implementations against the suite and validates datasets."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"
__all__ = ["CannotRun", "Finding", "Interrupted", "Report", "Sample", "run_target", "validate_dataset"]

if TYPE_CHECKING:
    from conformance.api import CannotRun, Finding, Interrupted, Report, Sample, run_target, validate_dataset
else:

    def __getattr__(name: str) -> object:
        """Every process of the kit imports this package, so its names load on first use."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("conformance.api"), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
