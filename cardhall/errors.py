class KitError(Exception):
    """Something that the user can put right. The message says what, and is shown without a traceback."""
