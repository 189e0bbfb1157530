"""The desktop window."""

from collections.abc import Sequence


def run(files: Sequence[str] = ()) -> int:
    """Open the window, or hand `files` to the one that is open. Returns the exit status."""
    from stillvoice_app.gui.application import run

    return run(files)
