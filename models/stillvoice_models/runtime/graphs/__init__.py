"""What every family builds its graphs from."""
