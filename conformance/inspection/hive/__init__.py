"""Hive stores."""
