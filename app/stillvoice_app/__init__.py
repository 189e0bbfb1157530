"""The command line and the window: thin clients of the `stillvoice` library."""
