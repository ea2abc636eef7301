"""The harness: runs implementations against the suite and validates datasets."""
