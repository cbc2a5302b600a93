"""An autograder in which student code only ever returns values.

The names here are all that a course's own files import.
"""

from autograder.course.catalogue import alternative, mistake

__all__ = ["alternative", "mistake"]
