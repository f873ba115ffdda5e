"""The house bots that know Flip."""
