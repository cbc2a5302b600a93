"""The worker's side of one test that takes the `student` fixture."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Raw

from autograder.values.packed import encode
from autograder.worker import observe, trials
from autograder.worker.calls import use
from autograder.worker.loader import Loader
from autograder.worker.objects import Objects
from autograder.worker.protocol import Begin, Reply, Use


class Stage:
    def __init__(self, begin: Begin, loader: Loader, folder: Path) -> None:
        self.loader, self.folder = loader, folder
        namespace, self.watcher = loader.namespaces[loader.load.lesson], None
        if draft := begin.draft:
            namespace = trials.with_draft(draft.drafts[0], loader) or {}
            self.watcher = trials.Watcher(draft.drafts[0], draft, loader)
        self.objects = Objects(namespace)

    def use(self, request: Use) -> Reply:
        action = self.objects.action(request.action)
        files = {trials.FILE: trials.FILE} if self.watcher else self.loader.files

        def answer(function: Callable[..., Any]) -> Reply:
            return use(function, request.arguments, self.folder, files, self.objects)

        if self.watcher:
            return answer(self.watcher.around(action))
        return observe.watching(self.loader, action, request.forbidden, answer)

    def finish(self) -> Reply:
        self.objects.finish()
        return Reply(Raw(encode(self.watcher.trial(Reply())))) if self.watcher else Reply()
