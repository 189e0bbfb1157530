"""Known voices: the people that a user asked to remember, and knowing them again."""
