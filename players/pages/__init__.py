"""Pages for accounts and for registering bots."""
