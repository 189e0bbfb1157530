"""The child's entry point. It imports nothing heavy until its pipes are private."""

import os
import sys
from pathlib import Path

from stillvoice_models.base.child import take_pipes
from stillvoice_models.base.storage import home

_NO_ERROR_DIALOGS = 0x0001 | 0x0002


def main() -> None:
    incoming, outgoing = take_pipes()
    if sys.platform == "win32":
        import ctypes

        # A crash must end the process, not wait for someone to close a dialog.
        ctypes.windll.kernel32.SetErrorMode(_NO_ERROR_DIALOGS)
    # A compile can outlast its job, and must not keep the user's folder or USB stick in use.
    os.environ["STILLVOICE_HOME"] = str(home())
    os.chdir(Path(sys.executable).anchor)

    from stillvoice.recognizers.accelerator.host import serve
    from stillvoice.recognizers.accelerator.parent import Parent

    serve(Parent(incoming, outgoing))
    # Unloading a driver that has just failed can hang.
    os._exit(0)
