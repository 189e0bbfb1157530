"""Whisper as statically shaped OpenVINO graphs, built from a model's tensors."""
