#!/usr/bin/env python
from twitrank.cli import main

if __name__ == "__main__":
    main()
