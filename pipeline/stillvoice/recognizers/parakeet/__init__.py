"""Parakeet: from a window's sound to its timed words."""
