"""STT over numpy arrays: Hilbert keys, the directory codec, and tiles as whole columns."""
