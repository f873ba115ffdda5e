"""Long polls and streams: what each waits for, and what wakes it."""
