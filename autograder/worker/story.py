"""Tells a lesson's story in a worker, where a notebook can stop it."""

import importlib
import sys
import threading
import time
import traceback
from types import FrameType

from autograder.worker.calls import explain
from autograder.worker.loader import Loader
from autograder.worker.plots import never_wait, open_figures, picture
from autograder.worker.protocol import Picture, Reply, Running

REPORT_SECONDS = 0.5


def tell(loader: Loader, folder: str) -> Reply:
    sys.path.append(folder)
    never_wait()
    threading.Thread(target=_report_place, args=[loader], daemon=True).start()
    lesson, reply = loader.load.lesson, Reply()
    try:
        importlib.import_module(f"stories.{lesson}").tell(sys.modules[lesson])
    except BaseException as error:
        reply.raised = explain(error, loader.files)
    for figure in open_figures():
        loader.send(Picture(picture(figure)))
    return reply


def _report_place(loader: Loader) -> None:
    """So that the judge knows which line was running if it has to stop the story.

    The culprit is the innermost call that has lasted since the previous look.
    """
    earlier: list[FrameType] = []
    while True:
        time.sleep(REPORT_SECONDS)
        innermost = sys._current_frames()[threading.main_thread().ident or 0]
        stack = traceback.walk_stack(innermost)
        own = [frame for frame, _ in stack if frame.f_code.co_filename in loader.files]
        for frame in ([each for each in own if each in earlier] or own)[:1]:
            place = loader.files[frame.f_code.co_filename], frame.f_lineno or 1
            loader.send(Running(place, frame.f_code.co_name))
        earlier = own
