"""The profiles hive-names, coverage, hive-reader and hive-writer (§5 to §7)."""
