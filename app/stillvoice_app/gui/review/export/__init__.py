"""Getting the text out of the window."""
