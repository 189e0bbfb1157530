"""Where a frozen Stillvoice starts: as the program, or as one of its child processes."""

import importlib
import os
import sys
import traceback

from stillvoice_models.base.child import FROZEN_FLAG

CHILD_MODULES = (
    "stillvoice.recognizers.accelerator.serve",
    "stillvoice_app.processes.serve",
    "stillvoice_app.capture.loopback",
    "stillvoice_app.server.hosted",
)


def main(arguments: list[str]) -> int:
    if arguments[:1] == [FROZEN_FLAG] and len(arguments) == 2 and arguments[1] in CHILD_MODULES:
        return run_child(arguments[1])
    from stillvoice_app import cli

    return cli.main()


def run_child(module: str) -> int:
    try:
        importlib.import_module(module).main()
    except Exception:
        # A windowed program would wait in an error dialog, and its parent would never see it end.
        if sys.stderr:
            traceback.print_exc()
        return 1
    return 0


def restore_library_path() -> None:
    """A file manager or browser that we start must load the system's libraries, not the bundle's."""
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    # Our own children then set the path up again for themselves.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


if __name__ == "__main__":
    if sys.platform == "linux":
        restore_library_path()
    sys.exit(main(sys.argv[1:]))
