"""OpenAI's transcription interface, served on this computer. The model runs in a worker.

To follow a request, start at `routes.py`. Only `key.py` is free of aiohttp, which is slow to import.
"""
