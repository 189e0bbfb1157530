"""What a family of speech models tells the rest of the program."""
