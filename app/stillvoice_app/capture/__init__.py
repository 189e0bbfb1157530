"""Capturing a microphone or a call, for the command line and the window. Audio is 16 kHz 16-bit PCM."""
