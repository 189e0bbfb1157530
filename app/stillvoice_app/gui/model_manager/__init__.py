"""Getting and managing models in the window."""
