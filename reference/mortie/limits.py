"""Ceilings on what we read of a morton-hive store."""
