"""All that only Whisper needs: its log-mel, its decoding, its word times and its two engines."""
