"""Team and player names, as people begin to type them into a command."""

import re
from itertools import islice

from discord import app_commands

from knowledge.domain.pack import Pack, Team
from knowledge.domain.spelling import plain_kanji, sound

MAX_CHOICES = 25
_SEPARATORS = re.compile(r"[\s,、，・/]+")


class Names:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self._teams = [(_keys(team.name, *team.aliases, *team.readings), team.name) for team in pack.teams]
        team_names = {team.id: f"（{team.name}）" for team in pack.teams}
        self._players = [
            (_keys(p.full_name, p.reading, *p.nicknames), p.full_name, team_names.get(p.team, ""))
            for p in pack.players
            if p.active
        ]

    def complete(self, typed: str) -> list[app_commands.Choice[str]]:
        """Offer the teams that fit, then the players."""
        key = _keys(typed)
        teams = [app_commands.Choice(name=name, value=name) for keys, name in self._teams if key in keys]
        players = (
            app_commands.Choice(name=name + team, value=name) for keys, name, team in self._players if key in keys
        )
        return list(islice([*teams, *(players if typed.strip() else ())], MAX_CHOICES))

    def complete_teams(self, typed: str) -> list[app_commands.Choice[str]]:
        """Complete the last of several teams."""
        *chosen, last = _SEPARATORS.split(typed)
        texts = ["、".join([*chosen, name]) for keys, name in self._teams if _keys(last) in keys and name not in chosen]
        return [app_commands.Choice(name=text, value=text) for text in texts[:MAX_CHOICES] if len(text) <= 100]

    def find_teams(self, typed: str) -> tuple[tuple[str, ...], list[str]]:
        """Return the ids of the teams named, and the words that name none."""
        found = {word: self._team(word) for word in _SEPARATORS.split(typed) if word}
        ids = dict.fromkeys(team.id for team in found.values() if team)
        return tuple(ids), [word for word, team in found.items() if team is None]

    def team_names(self, ids: tuple[str, ...]) -> list[str]:
        return [team.name for team in map(self._pack.team, ids) if team]

    def _team(self, word: str) -> Team | None:
        key = _keys(word) + "\n"
        names = [name for keys, name in self._teams if key in keys + "\n"]
        return next((team for team in self._pack.teams if team.name in names), None)


def _keys(*spellings: str) -> str:
    """Fold spellings, each after a line break, so that `in` finds the start of any of them."""
    return "".join("\n" + sound(plain_kanji(spelling)).casefold() for spelling in spellings)
