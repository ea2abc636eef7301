"""`conformance interop`: every writer against every reader, with the oracle in between."""
