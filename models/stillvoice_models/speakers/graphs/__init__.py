"""The speaker models as static graphs."""
