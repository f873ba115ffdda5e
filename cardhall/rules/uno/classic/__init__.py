"""Classic UNO."""
