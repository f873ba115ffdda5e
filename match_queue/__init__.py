"""The queue, in which a player asks for a match against anyone of a similar rating."""
