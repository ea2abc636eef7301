"""Looks inside a dataset, and derives again what its format calls derived. It gives no verdict."""
