"""Runs the suite on a target: picks cases, delivers them, judges the replies, gives verdicts."""
