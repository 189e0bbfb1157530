"""Readers for the files in which models are published, whatever their family."""
