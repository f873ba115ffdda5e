"""Django's command line. `cardhall manage` runs this."""

from runtime.manage import main

if __name__ == "__main__":
    main()
