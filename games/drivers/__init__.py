"""Who moves for a seat."""
