"""Bots whose code is uploaded, and played by the workers in the sandbox."""
