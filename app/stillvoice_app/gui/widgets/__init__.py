"""The look, and the building blocks that know nothing of transcripts or jobs."""
