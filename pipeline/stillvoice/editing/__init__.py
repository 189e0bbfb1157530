"""Corrections to a transcript that keep its word times. No Qt."""
