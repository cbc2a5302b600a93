"""The ways to start a worker."""
