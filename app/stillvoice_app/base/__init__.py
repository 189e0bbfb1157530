"""Plumbing that the rest of the application shares."""
