"""UNO Power Grab."""
