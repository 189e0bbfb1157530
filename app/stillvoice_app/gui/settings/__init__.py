"""Where the settings are chosen: the top bar and the dialog."""
