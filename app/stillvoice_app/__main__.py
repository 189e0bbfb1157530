"""`python -m stillvoice_app`: the same as the `stillvoice` command."""

import sys

from stillvoice_app.cli import main

if __name__ == "__main__":
    sys.exit(main())
