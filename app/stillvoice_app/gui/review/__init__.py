"""The pane where a transcript is read, heard and corrected. Start at `pane.py`."""
