"""The worker: a child process that does the window's heavy work, one task at a time.

The window has several, which docs/architecture.md lists. `client.py` is its handle on one, `messages.py` is
what the two say, and the rest runs in the child, from `serve.py`.
"""
