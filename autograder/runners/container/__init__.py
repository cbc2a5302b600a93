"""Workers inside Docker or Podman, for a machine that cannot confine them itself."""
