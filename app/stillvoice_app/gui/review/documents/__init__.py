"""The transcripts under review: loading, editing and saving them. No widgets."""
