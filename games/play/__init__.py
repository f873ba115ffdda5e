"""A match in memory: its moves, seats and clocks. Nothing here queries the database."""
