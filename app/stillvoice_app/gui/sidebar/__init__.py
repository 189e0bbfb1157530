"""The left column: the queue and the library."""
