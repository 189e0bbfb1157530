"""Capturing a microphone, for the command line and the window. Audio is 16 kHz mono 16-bit PCM."""
