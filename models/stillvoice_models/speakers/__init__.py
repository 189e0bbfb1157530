"""The two networks that tell voices apart: who speaks when within 10 s, and what a voice is like."""
