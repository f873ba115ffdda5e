"""The house bots that know the two UNO games."""
