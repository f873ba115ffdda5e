"""Flip: a race with two ordinary packs and no turns."""
