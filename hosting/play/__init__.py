"""Hosted seats in memory: their live instances, and what a reply does to the match."""
