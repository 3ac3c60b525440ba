"""Turn published NPB rosters into a pack's players.json."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from knowledge.domain.pack import Player, Team
from knowledge.domain.spelling import plain_kanji, tidy
from knowledge.errors import GaiyaError


class _Row(msgspec.Struct, frozen=True):
    name: str
    team: str
    is_pitcher: bool
    season: int
    reading: str = ""
    short_name: str = ""


def read_rosters(paths: Iterable[Path], teams: Sequence[Team]) -> list[Player]:
    """Each player of these teams once, with the team of the last season and file that list them."""
    rows = sorted((row for path in paths for row in _rows(path)), key=lambda row: row.season)
    ids = {team.name: team.id for team in teams}
    players: dict[tuple[str, str], Player] = {}
    for row in rows:
        if row.team in ids and row.name:
            role, active = "pitcher" if row.is_pitcher else "fielder", row.season == rows[-1].season
            _enter(players, Player(row.name, ids[row.team], row.reading, row.short_name, role, active=active))
    if not players:
        raise GaiyaError("The rosters list no player of the pack's teams.")
    present = {name for (name, _), player in players.items() if player.active}
    kept = [player for (name, _), player in players.items() if player.active or name not in present]
    return sorted(kept, key=lambda player: (not player.active, player.team, player.name))


def _enter(players: dict[tuple[str, str], Player], player: Player) -> None:
    # Foreign players are listed by surname alone, so two on different teams are two people.
    key = plain_kanji(player.full_name), player.team if player.active and " " not in player.name else ""
    old = players.get(key, player)
    players[key] = msgspec.structs.replace(
        player, reading=player.reading or old.reading, short=player.short or old.short
    )


def _rows(path: Path) -> list[_Row]:
    try:
        rows = msgspec.json.Decoder().decode_lines(path.read_text("utf-8-sig"))
        return msgspec.convert(tidy(rows), list[_Row], strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise GaiyaError(f"{path} is not a roster in JSON Lines: {error}.") from None


def write_players(players: Iterable[Player], path: Path) -> None:
    """One player a line, so that a new roster gives a readable diff."""
    path.write_bytes(b'{"players": [\n' + b",\n".join(map(msgspec.json.encode, players)) + b"\n]}\n")
