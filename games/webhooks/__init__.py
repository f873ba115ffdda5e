"""Calling bots that have an address of their own."""
