"""Text for speech that is still going on: captions, and dictation.

samples → backlog → analyser (speech detection) → captioner or dictation → reader → any recognizer
"""

#: Captions that are this many seconds late are said to lag.
LAGGING_SECONDS = 4.0
