"""The desktop window. Start at `main_window.py`. Parts call downward and signal upward."""
