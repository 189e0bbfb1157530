"""Dictating into other programs."""
