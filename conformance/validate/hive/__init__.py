"""Validates a morton-hive store: a survey of the tree, a map over its zarrs, then the checks across them."""

from conformance.validate.hive.root import validate

__all__ = ["validate"]
