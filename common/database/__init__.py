"""How long a process waits for the database, and what it does while the database is away."""
