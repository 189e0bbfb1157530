"""Where the settings are chosen: beside Add recordings, and in the dialog."""
