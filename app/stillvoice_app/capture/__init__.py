"""Recording from a microphone, for the command line and the window. Audio is 16 kHz mono 16-bit PCM."""

from stillvoice.audio import SAMPLE_RATE

BYTES_A_SECOND = 2 * SAMPLE_RATE
