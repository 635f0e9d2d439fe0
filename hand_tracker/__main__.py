"""`python -m hand_tracker` is the `hand-tracker` command."""

import sys

from hand_tracker.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
