"""A lesson's story, told in a worker so that an endless loop can be stopped."""

from contextlib import closing

from autograder.course.answers import STOPS, Answer
from autograder.course.layout import Course
from autograder.judge.conversation import Conversation
from autograder.judge.program import Extent, added_by, load_for
from autograder.runners.interface import Runner
from autograder.source.syllabus import Syllabus
from autograder.source.text import Modules
from autograder.worker.protocol import Tell

SECONDS = 15  # a plain worker is given twice this on the clock


def tell(
    course: Course, syllabus: Syllabus, modules: Modules, runner: Runner
) -> tuple[Answer, str]:
    """What it printed and drew, and what stopped it, if anything did."""
    for extent in (Extent.DEFINITIONS, Extent.WHOLE_FILE):
        load = load_for(modules, syllabus, extent)
        load.pictures = True
        with closing(Conversation(runner, load, course.config.limits)) as conversation:
            answer = conversation.request(Tell(str(course.assignments)), SECONDS)
        error = answer.raised
        if not error:
            return answer, ""
        if error.kind in STOPS or not added_by(Extent.WHOLE_FILE, modules, syllabus):
            break
    assert error
    place, function, what = error.place, error.function, f"raised {error.kind}: {error.message}"
    if error.kind in STOPS:
        what = STOPS[error.kind]
        if (running := conversation.running) and running.function:
            place, function = running.place, running.function
    if not place:
        return answer, f"The story {what}\nRun each %check to find the function at fault."
    source = modules[place[0]]
    line = f"{source.where(place[1])}:  {source.line(place[1])}"
    return answer, f"The story stopped, because {function} {what}\n{line}"
