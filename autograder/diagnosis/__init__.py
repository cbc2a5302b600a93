"""From evidence to an explanation. Nothing here moves a mark."""
