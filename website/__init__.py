"""Pages that belong to no one app: home, a player's and a bot's page, and the admin's dashboard."""
