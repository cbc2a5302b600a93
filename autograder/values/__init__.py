"""What crosses between judge and worker: how it is packed, compared and shown."""
