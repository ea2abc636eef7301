"""Damages hive stores. `reference.mortie.hive.writer` makes the sound ones."""
