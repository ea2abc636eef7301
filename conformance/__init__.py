"""The harness: runs implementations against the suite and validates datasets."""

__version__ = "0.2.0"
