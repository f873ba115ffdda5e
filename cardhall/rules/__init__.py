"""The games. Nothing here needs Django, a clock or a network."""
