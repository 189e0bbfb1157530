"""Whisper as statically shaped OpenVINO graphs, built from a model's tensors."""

from stillvoice_models.whisper.graphs.decoder import DecoderGraph
from stillvoice_models.whisper.graphs.encoder import EncoderGraph

Graph = EncoderGraph | DecoderGraph

__all__ = ["DecoderGraph", "EncoderGraph", "Graph"]
