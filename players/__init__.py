"""People, bots and their keys."""
