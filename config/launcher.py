"""All processes on one machine. `cardhall serve` runs this."""

from runtime.launcher import main

if __name__ == "__main__":
    main()
