"""Captions for speech that is still going on.

samples → backlog → analyser (mel, speech detection) → captioner (passes over the last seconds) → words
"""

DEFAULT_LIVE_MODEL = "base"
#: Captions that are this many seconds late are said to lag.
LAGGING_SECONDS = 4.0
