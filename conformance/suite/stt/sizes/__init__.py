"""Datasets of real sizes, which are made at run time, and their cases."""
