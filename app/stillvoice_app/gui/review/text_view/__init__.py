"""A transcript as running text, with its margin and tints."""
