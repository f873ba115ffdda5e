"""The only code that writes matches. All of it works on a Table, and saves through the store."""
