"""All that is known of one exercise, from one way of running it."""

import traceback
from dataclasses import dataclass, field

from autograder.diagnosis.explain import Clues, Setting, explain, fault_verdict
from autograder.diagnosis.verdict import Verdict
from autograder.judge.conversation import Conversation
from autograder.judge.evidence import Evidence
from autograder.judge.marks import Mark, Outcome

FAILED_WHEN_CALLED = ("wrong", "error", "timeout", "memory")


@dataclass
class Finding:
    mark: Mark
    evidence: Evidence
    setting: Setting
    conversation: Conversation
    clues: Clues = field(default_factory=Clues)
    fault: str = ""
    search_fault: str = ""  # the engine's own, which costs the student only some feedback
    quickest: Conversation | None = None  # one with less of the file run, and the same answers

    @property
    def outcome(self) -> Outcome:
        return self.mark.outcome

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"

    @property
    def rank(self) -> tuple[bool, float, bool]:
        return self.passed, self.mark.score, self.evidence.passes_visibly

    @property
    def verdict(self) -> Verdict:
        if self.fault:
            return fault_verdict(self.evidence.exercise)
        return explain(self.evidence, self.mark, self.setting, self.clues)


def described(error: Exception) -> str:
    return traceback.format_exception_only(error)[-1].strip()
