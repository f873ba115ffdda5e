#!/usr/bin/env python
from runtime.manage import main

if __name__ == "__main__":
    main()
