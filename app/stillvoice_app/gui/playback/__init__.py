"""Playing a recording: the player, its controls and its waveform."""
