"""The wire protocol, process supervision and built-in adapters."""
