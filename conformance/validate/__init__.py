"""Dataset validation: storage, scheduling and the rules of each format."""
