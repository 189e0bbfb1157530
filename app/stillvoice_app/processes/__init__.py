"""The child process that does the window's heavy work, and the window's handle on it.

The two exchange JSON objects, one a line. The window sends `{"task": name, ...}` and may follow it
with `{"task": "cancel"}`. The worker answers with any number of events, then exactly one of `ENDINGS`.
"""

from collections.abc import Callable
from typing import Any

Message = dict[str, Any]
Send = Callable[[Message], None]

ENDINGS = ("done", "failed", "cancelled")
