"""Which people in a sheet a piece of work belongs to. A doubtful match is never silent."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from autograder.gradebook.attempts import Identity
from autograder.gradebook.roster import Person, Roster
from autograder.gradebook.sheet import IdIndex, key


class Match(NamedTuple):
    people: list[Person]
    doubt: str = ""
    team: str = ""


def words(name: str) -> list[str]:
    """Without accents, or the apostrophes that an LMS drops from a file's name."""
    letters = unicodedata.normalize("NFKD", re.sub("['\u2019]", "", name))
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", unaccented.casefold())


def names_agree(one: str, other: str) -> bool:
    """Each word of one is in the other, in any order."""
    fewer, more = sorted([words(one), words(other)], key=len)
    if set(fewer) <= set(more) or "".join(fewer) == "".join(more):
        return True
    if len(fewer) > 1 or len(more) == 1:
        return False
    rest = fewer[0]  # Canvas runs the words together
    for word in sorted(more, key=len, reverse=True):
        rest = rest.replace(word, "", 1)
    return not rest or all(word in fewer[0] for word in more)


class Matcher:
    def __init__(self, roster: Roster, everyone: Collection[Identity]) -> None:
        self.roster = roster
        kinds = range(len(roster.people[0].ids)) if roster.people else range(1)
        self.indexes = [IdIndex((p.ids[kind], p) for p in roster.people) for kind in kinds]
        # The one kind of id that fits best, since numbers of two kinds can clash by chance.
        fits = [
            len({p for who in everyone for each in who.ids for p in index.matches(each)})
            for index in self.indexes
        ]
        self.kind = fits.index(max(fits))
        self.teams: dict[str, dict[str, list[Person]]] = defaultdict(lambda: defaultdict(list))
        self.named: dict[frozenset[str], list[Person]] = defaultdict(list)
        for person in roster.people:
            self.named[frozenset(words(person.name))].append(person)
            for team in filter(key, dict.fromkeys(person.teams)):
                self.teams[key(team)][team].append(person)

    def match(self, who: Identity) -> Match:
        found = list(dict.fromkeys(p for each in who.ids for p in self._with_id(each, who)))
        if team := self._team(who, found):
            return team
        agreeing = [person for person in found if _agrees(who, person)]
        if len(agreeing) == 1:
            return Match(agreeing)
        names = " and ".join(f"{p.name or 'a student'} (row {p.row.number})" for p in found)
        if found[1:]:
            return Match([], f"Its id fits {names}.")
        if not found:
            return Match([])
        doubt = f"It is named {who.name}, but its id is that of {names}."
        # Moodle numbers teams and each assignment's students from 1, so its ids prove little.
        return Match([] if "Moodle" in (who.lms, self.roster.lms) else found, doubt)

    def by_name(self, who: Identity) -> list[Person]:
        found = self.named.get(frozenset(words(who.name)), []) if who.name else []
        return found if len(found) == 1 else []

    def _with_id(self, typed: str, who: Identity) -> list[Person]:
        if who.lms and who.lms == self.roster.lms:
            return self.indexes[0].matches(typed)
        found = self.indexes[self.kind].matches(typed)
        if found or typed.isdecimal():
            return found
        return [person for index in self.indexes for person in index.matches(typed)]

    def _team(self, who: Identity, found: list[Person]) -> Match | None:
        """Only work that comes under a team's name is the team's."""
        if who.lms == "Canvas":  # its file has one member's id, and a team's name may end in digits
            spellings = [who.name + "".join(who.ids[:count]) for count in range(len(who.ids))]
            alike = (team for each in spellings for team in self.teams.get(key(each), {}).items())
            teams = [(name, members) for name, members in alike if {*members} & {*found}]
        else:
            name = who.name if who.lms else "" if found else who.ids[0]
            teams = list(self.teams.get(key(name), {}).items())
            teams = [team for team in teams if not teams[1:] or words(team[0]) == words(name)]
        if teams[1:]:
            return Match([], f"Its name fits the teams {teams[0][0]} and {teams[1][0]}.")
        return Match(teams[0][1], team=teams[0][0]) if teams else None


def _agrees(who: Identity, person: Person) -> bool:
    is_blind = bool(person.alias) and key(person.alias) == key(who.name)
    return is_blind or names_agree(who.name, person.name)
