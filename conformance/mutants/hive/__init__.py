"""Mistakes and lawful choices in hive stores and their coverage."""
