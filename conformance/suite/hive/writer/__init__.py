"""The profile hive-writer."""
