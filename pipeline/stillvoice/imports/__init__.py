"""Reading files that people or other programs wrote."""
