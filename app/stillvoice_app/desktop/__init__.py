"""The desktop beyond our window: its keyboard, its clipboard and its list of programs to start."""
