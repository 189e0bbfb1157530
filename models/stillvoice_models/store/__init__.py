"""The model store: every model is prepared once, then mapped from disk. Start at `opening.py`."""
