"""Every write to versions and their code."""
