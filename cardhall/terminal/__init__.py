"""Cards, tables and logs as a person reads them in a terminal."""
