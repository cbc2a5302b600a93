"""From a conversation with a worker, to evidence, to a mark."""
