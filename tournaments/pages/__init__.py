"""Pages that need tournaments or ratings, the home page among them."""
