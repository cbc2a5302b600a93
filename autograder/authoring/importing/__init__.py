"""Makes a lesson from an nbgrader source notebook."""
