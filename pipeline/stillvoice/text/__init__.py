"""Languages, scripts, spacing, line breaks and timecodes."""
