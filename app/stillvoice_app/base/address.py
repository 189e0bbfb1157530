"""Where the server listens. Every command loads this, so it imports nothing."""

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8471
MAX_PORT = 65535


def server_address(port: int, host: str = LOOPBACK) -> str:
    """What other programs call the base URL."""
    return f"http://[{host}]:{port}/v1" if ":" in host else f"http://{host}:{port}/v1"
