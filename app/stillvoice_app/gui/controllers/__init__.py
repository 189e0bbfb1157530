"""Work that spans several parts of the window. The parts only signal; these act."""
