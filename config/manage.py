"""Django's command line. Both `manage.py` and `cardhall manage` come here."""

import os
import sys


def main(arguments: list[str] | None = None) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    from django.core.management import execute_from_command_line

    execute_from_command_line(arguments or sys.argv)


if __name__ == "__main__":
    main()
