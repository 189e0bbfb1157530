"""Recordings as a stream of 16 kHz mono blocks on the file's own clock, and their log-mel.

Start at `reading.open_audio`. This file imports nothing heavy, so that the program starts at once.
"""

from pathlib import Path

SAMPLE_RATE = 16000
#: The longest recording that is read in one go.
MAX_HOURS = 200
SAMPLE = Path(__file__).with_name("samples") / "sample.flac"
