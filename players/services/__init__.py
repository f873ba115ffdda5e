"""The only code that writes players and keys."""
