"""The class: everyone on the roster and everyone who handed in, each with their attempts."""

from collections import defaultdict
from dataclasses import dataclass, field

from autograder.flags import Flag
from autograder.gradebook.attempts import Attempt, Identity, latest
from autograder.gradebook.matching import Match, Matcher, names_agree
from autograder.gradebook.roster import Person, Roster
from autograder.gradebook.sheet import IdIndex

_IDS_OF_THEIR_OWN = ("Moodle", "Brightspace")  # their downloads' numbers are on no plain roster


@dataclass
class Student:
    id: str
    person: Person | None = None
    attempts: list[Attempt] = field(default_factory=list)  # in order of arrival
    flags: list[Flag] = field(default_factory=list)
    team: str = ""
    identity: Identity | None = None  # as the roster settles it

    @property
    def name(self) -> str:
        return self.person.name if self.person else ""

    @property
    def other_ids(self) -> list[str]:
        ids = self.person.ids if self.person else []
        return [each for each in ids if each and each != self.id]

    def as_listed(self, attempt: Attempt, timezone: str) -> Attempt:
        """Work that came outside the LMS takes the name and lateness of the upload it replaces."""
        uploads = [a for a in self.attempts if a.who.lms and a.arrival <= attempt.arrival]
        return attempt if attempt.who.lms or not uploads else latest(uploads, timezone)

    def doubts_about(self, counting: Attempt | None) -> list[Flag]:
        """No time says whether an upload or a mailed file was the later."""
        uploads = [each for each in self.attempts if each.who.lms]
        others = [each for each in self.attempts if not (each.who.lms or each.is_damaged)]
        if uploads and counting in others:
            return [Flag("attempt", "Work that was graded separately counts, not the upload.")]
        if others and counting in uploads and uploads[0].arrival > others[-1].arrival:
            return [Flag("attempt", "The upload counts, not work that was graded before it.")]
        return []


def gather_class(attempts: list[Attempt], roster: Roster | None) -> list[Student]:
    identities = dict.fromkeys(attempt.who for attempt in attempts)
    on_roster: dict[Person, Student] = {}
    matches = {who: Match([]) for who in identities}
    if roster:
        on_roster, matches = _match(roster, list(identities))
    others: dict[str, Student] = {}
    for attempt in attempts:
        match = matches[attempt.who]
        students = [on_roster[person] for person in match.people]
        for student in students or [others.setdefault(attempt.owner, Student(attempt.owner))]:
            student.attempts.append(attempt)
            student.team = match.team or student.team
            if doubt := match.doubt or _doubt(attempt, student, roster):
                student.flags.append(Flag("identity", doubt))
    return _with_distinct_ids([*on_roster.values(), *others.values()])


def _match(
    roster: Roster, identities: list[Identity]
) -> tuple[dict[Person, Student], dict[Identity, Match]]:
    matcher, students = Matcher(roster, identities), {}
    for person in roster.people:
        own = person.ids[matcher.kind] or next(filter(None, person.ids))
        identity = Identity((own,), person.name, roster.lms if own == person.ids[0] else "")
        students[person] = Student(own, person, identity=identity)
    matches = {who: matcher.match(who) for who in identities}
    namesakes = defaultdict(list)
    for who, match in matches.items():
        if not match.people and who.lms in _IDS_OF_THEIR_OWN:
            for person in matcher.by_name(who):
                namesakes[person].append(who)
    taken = {person for who in matches if who.lms for person in matches[who].people}
    for person, (who, *others) in namesakes.items():
        if not others and person not in taken:
            matches[who] = Match([person])
            students[person].identity = who
            if who.lms == roster.lms:  # it is another assignment's worksheet
                students[person].id = who.ids[0]
    for who, match in matches.items():  # as the download spells it, which a spreadsheet may not
        for student in (students[person] for person in match.people if not match.team):
            alike = (each for each in who.ids if IdIndex.loose(each) == IdIndex.loose(student.id))
            student.id = next(alike, student.id)
    return students, matches


def _doubt(attempt: Attempt, student: Student, roster: Roster | None) -> str:
    who = attempt.who
    if student.person:
        return ""
    if roster:
        return f"Nobody in {roster.sheet.path.name} has this id."
    if who.ids[1:]:
        return f"The file's name could mean the id {' or '.join(who.ids)}. Give --roster to say."
    earlier = (each.who.name for each in student.attempts)
    other = next((name for name in earlier if not names_agree(name, who.name)), "")
    return other and f"Downloads give this id to both {other} and {who.name}."


def _with_distinct_ids(students: list[Student]) -> list[Student]:
    """A team's number, say, may also be a student's."""
    taken: set[str] = set()
    for student in students:
        while student.id in taken:
            student.id += "~"
        taken.add(student.id)
        student.flags = list(dict.fromkeys(student.flags))
    return sorted(students, key=lambda student: student.id)
