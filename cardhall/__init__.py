"""The Cardhall library: the games, the house bots and the kit for bot authors. It needs no server."""
