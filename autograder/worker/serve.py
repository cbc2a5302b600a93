"""A worker's life: load one submission, then answer calls until the judge hangs up."""

import builtins
import contextlib
import importlib
import os
import pdb
import random
import sys
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from msgspec import Raw

from autograder.values.codec import to_bytes
from autograder.values.packed import encode
from autograder.worker import observe, plots, story, trials
from autograder.worker.calls import call
from autograder.worker.channel import Channel, Console, Output
from autograder.worker.loader import Loader
from autograder.worker.protocol import (
    Begin,
    Calls,
    Finish,
    Load,
    Picture,
    Probe,
    Reply,
    Tell,
    Try,
    Use,
)
from autograder.worker.stage import Stage

THREAD_STACK = 2**21  # the usual 8 MB each would let the threads alone exhaust the memory limit
STORY_OUTPUT = 2**20


def serve(channel: Channel, after_libraries: Callable[[], None]) -> NoReturn:
    load = channel.receive()
    assert isinstance(load, Load)
    output = Output(channel)
    vars(sys).update(stdout=output, stderr=output, __stdout__=output, __stderr__=output)
    sys.argv, sys.dont_write_bytecode = [f"{load.lesson}.py"], True
    debugger = sys.breakpointhook = vars(pdb)["set_trace"] = Debugger(channel, load.interactive)
    threading.stack_size(THREAD_STACK)
    import_libraries(load.libraries)
    folder, loader = Path.cwd(), Loader(load, channel.send)
    after_libraries()
    random.seed(0)  # the same submission always gets the same marks
    np.random.seed(0)

    channel.send(loader.import_lesson())
    vars(builtins)["input"] = lambda prompt="": ""  # "press Enter to go on" goes on
    stage = None
    while True:
        request = channel.receive()
        # The debugger opens once, and not again for each follow-up question.
        if not isinstance(request, Use):
            is_heard = isinstance(request, Tell) or getattr(request, "output_limit", 0) > 0
            debugger.is_on = load.interactive and is_heard
        match request:
            case Calls(calls, output_limit, forbidden):
                for name, arguments in calls:
                    output.allow(output_limit)
                    channel.send(_answer(loader, name, arguments, folder, forbidden.get(name, [])))
            case Begin(output_limit):
                output.allow(output_limit)
                stage = Stage(request, loader, folder)
            case Use() if stage:
                channel.send(stage.use(request))
            case Finish() if stage:
                channel.send(stage.finish())
            case Probe(name, arguments):
                output.allow(0)
                again = partial(call, loader.function(name), arguments, folder, loader.files)
                channel.send(Reply(Raw(to_bytes(observe.variables_read(loader, again)))))
            case Try():
                output.allow(0)
                channel.send(Reply(Raw(encode(trials.run(request, loader, folder)))))
            case Tell(stories):
                output.allow(STORY_OUTPUT)
                channel.send(story.tell(loader, stories))
            case _:
                os._exit(0)


def import_libraries(names: Iterable[str]) -> None:
    """A name that is no module is passed over: the student's own import will say so."""
    for name in names:
        package, _, last = name.rpartition(".")
        if name not in sys.modules and not hasattr(sys.modules.get(package), last):
            with contextlib.suppress(Exception, SystemExit):
                importlib.import_module(name)
    if "matplotlib" in sys.modules:
        plots.never_wait()


def _answer(loader: Loader, name: str, arguments: Raw, folder: Path, forbidden: list[str]) -> Reply:
    def show(figure: Any) -> None:
        loader.send(Picture(plots.picture(figure)))

    def answer(function: Callable[..., Any]) -> Reply:
        return call(
            function, arguments, folder, loader.files, show if loader.load.pictures else None
        )

    return observe.watching(loader, loader.function(name), forbidden, answer)


@dataclass
class Debugger:
    channel: Channel
    is_on: bool

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        if self.is_on:
            console = Console(self.channel)
            debugger = pdb.Pdb(stdin=console, stdout=console, nosigint=True, readrc=False)
            debugger.set_trace(sys._getframe(1))
