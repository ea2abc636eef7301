"""The harness: runs implementations against the suite and validates datasets."""

__version__ = "0.1.0"
