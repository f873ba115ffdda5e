"""Reading and writing matches and their logs."""
