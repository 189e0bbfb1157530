"""Checkpoints, the model store, static graphs and devices. Internal: use `stillvoice`."""
