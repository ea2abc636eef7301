"""The profiles hive-names, coverage and hive-reader (§5 to §7)."""
