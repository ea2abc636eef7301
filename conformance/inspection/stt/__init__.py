"""STT datasets and bundles."""
