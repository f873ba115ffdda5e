"""The only code that writes matches. All of it works on a `MatchSession`, and saves through `sessions`."""
