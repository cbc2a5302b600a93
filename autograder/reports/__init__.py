"""The gradebook as people read it: pages and sheets. Views only."""
