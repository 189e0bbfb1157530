"""Accelerators: which ones exist, why one is missing, their compiled models, faults and speeds."""
