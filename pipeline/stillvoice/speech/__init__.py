"""From a stream of samples to windows of speech."""
