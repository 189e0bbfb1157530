"""Puts a catalogue model in the store of STILLVOICE_HOME. Runs in the build's environment."""

import sys

from stillvoice_app.cli import main
from stillvoice_models.store.catalogue import CATALOGUE

if __name__ == "__main__":
    name = sys.argv[1]
    if name not in CATALOGUE:
        sys.exit(f"{name} is not in the catalogue; --with-model takes {', '.join(CATALOGUE)}.")
    sys.exit(main(["models", "download", name]))
