"""`cardhall manage`: Django's command line, with our settings."""

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    execute_from_command_line()
