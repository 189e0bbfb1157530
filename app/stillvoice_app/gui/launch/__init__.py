"""Starting and ending the program around the main window."""
