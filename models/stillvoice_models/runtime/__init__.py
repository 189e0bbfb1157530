"""OpenVINO, and the one compiler for every static graph."""
