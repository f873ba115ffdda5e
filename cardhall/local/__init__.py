"""Bots and matches on this machine, with no server. None of this is a public interface."""
