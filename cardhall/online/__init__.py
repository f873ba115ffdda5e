"""Talking to a server, and playing a bot's matches there. None of this is a public interface."""
