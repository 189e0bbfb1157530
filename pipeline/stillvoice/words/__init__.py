"""From tokens and attention to timed words and segments."""
