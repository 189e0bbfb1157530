"""Parakeet as static graphs, built from its prepared tensors."""
