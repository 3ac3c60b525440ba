"""The topic model of the paper's section 5.2: which team, and which class of its players, a channel talks about."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from knowledge.reading.records import Account

Topic = tuple[str, str]  # A team's id and a role. The role is empty for the team as a whole.

ANY_PLAYER = "player"  # The role of a player whose class is not known.
_HALF_LIFE = timedelta(hours=12)
_FADING_PER_TURN = 0.85
_FOLLOWED = 1.0  # Following a team counts as much as having just asked about it.


class Interests:
    """Weights of topics, each mention fading with its age and with the turns that came after it."""

    def __init__(
        self, turns: Sequence[tuple[datetime, Sequence[Topic]]], followed: Iterable[str], at: datetime
    ) -> None:
        self._weights: dict[Topic, float] = {(team, ""): _FOLLOWED for team in followed}
        self._followed = {team for team, _ in self._weights}
        for later, (then, topics) in enumerate(reversed(turns)):
            weight = _FADING_PER_TURN**later * 0.5 ** (max(at - then, timedelta(0)) / _HALF_LIFE)
            for topic in topics:
                self._weights[topic] = self._weights.get(topic, 0.0) + weight / len(topics)

    def in_team(self, team: str) -> float:
        return sum(weight for (other, _), weight in self._weights.items() if other == team)

    def was_named(self, team: str) -> bool:
        """Whether somebody spoke of the team itself, which the channel does not follow anyway."""
        return (team, "") in self._weights and team not in self._followed

    def in_class(self, team: str, role: str) -> float:
        """Talk of a team's pitchers is talk of the team, and counts again for its pitchers."""
        return self.in_team(team) + (self._weights.get((team, role), 0.0) if role else 0.0)

    def teams(self) -> list[str]:
        """The followed teams and those talked of at least half as much as any, the strongest first."""
        weights = {team: self.in_team(team) for team, _ in self._weights}
        least = max(weights.values(), default=0.0) / 2
        return sorted(
            (team for team in weights if weights[team] >= least or team in self._followed),
            key=lambda team: -weights[team],
        )

    def in_story(self, account: Account) -> float:
        """The interest in a story's best team, and a little for the classes of the people in it."""
        classes = Counter((person.team, person.role) for person in account.people if person.team)
        people = sum(self._weights.get(topic, 0.0) * count for topic, count in classes.items()) / max(
            1, classes.total()
        )
        teams = (self.in_team(team) * (1.0 if team == account.teams[0] else 0.8) for team in account.teams)
        return max(teams, default=0.0) + people
