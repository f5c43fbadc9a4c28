"""What surrounds every flow: the lock, the draft, the record, and the shard runner."""
