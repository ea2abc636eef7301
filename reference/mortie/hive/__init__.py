"""The morton-hive store (§5 to §7). Cells and shards are decimal ids, and times are Unix seconds."""
