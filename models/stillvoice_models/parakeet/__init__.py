"""NVIDIA's Parakeet TDT: a FastConformer encoder with a token-and-duration transducer."""
