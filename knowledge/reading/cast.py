"""The people of one article: which mentions are the same person, and whose player each is."""

from collections.abc import Sequence

from msgspec.structs import replace

from knowledge.domain.pack import Player
from knowledge.domain.spelling import plain_kanji
from knowledge.language.marks import Marker
from knowledge.reading.clauses import Clause
from knowledge.reading.records import Person, is_same_name
from models.parsing.records import Entity


class Cast:
    """What the article says of a person's team counts for more than the roster, which goes stale."""

    def __init__(self, clauses: Sequence[Clause], teams: tuple[str, ...], marker: Marker) -> None:
        self.people: list[Person] = []
        self._marker, self._teams = marker, teams
        self._indices: dict[tuple[str, str], int] = {}
        self._managers = {_name(mention.entity) for clause in clauses for mention in clause.managers}
        entities = [mention.entity for clause in clauses for mention in clause.people]
        for entity in sorted(entities, key=lambda entity: (-len(_name(entity)), not entity.team)):
            self._enrol(entity)

    def index(self, entity: Entity) -> int | None:
        return self._indices.get((_name(entity), entity.team))

    def learn(self, index: int, *, team: str = "", role: str = "") -> None:
        """Fill in what was not known."""
        person = self.people[index]
        self.people[index] = replace(person, team=person.team or team, role=person.role or role)

    def correct_role(self, index: int, role: str) -> None:
        self.people[index] = replace(self.people[index], role=role)

    def _enrol(self, entity: Entity) -> None:
        if self.index(entity) is not None:
            return
        person = self._person(entity)
        same = [
            index
            for index, other in enumerate(self.people)
            if other.surname == person.surname
            and is_same_name(_name(entity), other.full_name)
            and (not entity.team or other.team in ("", entity.team))
        ]
        if same:
            self.learn(same[0], team=person.team if entity.team else "")
        else:
            self.people.append(person)
        self._indices[_name(entity), entity.team] = same[0] if same else len(self.people) - 1

    def _person(self, entity: Entity) -> Person:
        surname, name = self._marker.surname(entity), _name(entity)
        stated = entity.team if self._marker.pack.team(entity.team) else ""
        player = self._player(entity, is_surname=name == surname)
        if player is None:
            return Person(surname, entity.value or entity.text, name, stated, sounds=self._marker.sounds(name))
        is_current = player.team in self._teams if self._teams else player.active  # 山本由伸's win is not オリックス's.
        team = stated or (player.team if is_current else "")
        family, _, given = player.reading.partition(" ")
        sounds = (family, given) if family else ()
        written = entity.value or entity.text
        written = surname if "・" in written else written  # A foreign given name may have been cut: ミル・レイエス.
        return Person(surname, written, plain_kanji(player.full_name), team, player.role, sounds)

    def _player(self, entity: Entity, *, is_surname: bool) -> Player | None:
        """A bare surname is a rostered player only within the article's teams; a fuller name is one anywhere."""
        players = self._marker.players(entity)
        if is_surname and _name(entity) in self._managers:  # Not the active player who shares his surname.
            players = [player for player in players if not player.active]
        teams = (entity.team,) if entity.team else self._teams
        fitting = [player for player in players if player.team in teams]
        if not fitting and (not is_surname or not teams):
            fitting = players
        exact = [player for player in fitting if plain_kanji(player.short) == _name(entity)]
        is_one_team = len({player.team for player in fitting}) == 1  # Short names tell only teammates apart.
        return fitting[0] if len(fitting) == 1 else exact[0] if len(exact) == 1 and is_one_team else None


def _name(entity: Entity) -> str:
    return plain_kanji(entity.value or entity.text).replace(" ", "")
