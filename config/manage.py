"""Django's command line. Both `manage.py` and `cardhall manage` come here."""

import sys

from django.core.management import execute_from_command_line


def main(arguments: list[str] | None = None) -> None:
    execute_from_command_line(arguments or sys.argv)


if __name__ == "__main__":
    main()
