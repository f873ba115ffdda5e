"""The only code that writes ratings. A ladder's lock is taken before any other."""
