"""Matches, seats, turn logs and clocks, and the ways that moves arrive."""
