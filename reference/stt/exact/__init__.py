"""The STT oracle: scalar, slow and written to be read beside the specification."""
