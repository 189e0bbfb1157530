"""From encoded audio to tokens: the vocabulary, Whisper's rules and the search."""
