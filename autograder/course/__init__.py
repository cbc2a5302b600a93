"""What an author wrote: settings, lessons, graders and known mistakes."""
