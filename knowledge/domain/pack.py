"""A domain pack: everything that Gaiya knows about one subject, as data. See docs/domain-packs.md."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, reduce
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from knowledge.domain.spelling import plain_kanji, sound, tidy
from knowledge.errors import GaiyaError

PACKS = Path(__file__).parent.parent / "packs"
# Later files add to earlier ones, so what a person writes in pack.toml corrects what was learned.
LEARNED = "learned.toml"
WRITTEN = ("players.json", "pack.toml")

T = TypeVar("T")


class Team(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """`name` is the one that papers use; `initial` stands for the team only beside a score (神3-2中)."""

    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()
    readings: tuple[str, ...] = ()
    initial: str = ""
    league: str = ""


class Player(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """`name` and `reading` have a space after the surname. `role` is a class of the topic model, such as pitcher."""

    name: Annotated[str, Meta(pattern=r"\S")]
    team: str = ""
    reading: str = ""
    short: str = ""
    role: str = ""
    nicknames: tuple[str, ...] = ()
    active: bool = True

    @property
    def id(self) -> str:
        return f"{self.team}/{self.full_name}"

    @property
    def full_name(self) -> str:
        return self.name.replace(" ", "")

    @property
    def surname(self) -> str:
        return re.split(r"[ .]", self.name)[-1 if "." in self.name else 0]

    @property
    def given_name(self) -> str:
        return self.name.partition(" ")[2]

    @property
    def spellings(self) -> set[str]:
        """Every way to write the name. Papers add the given name's first letters to tell namesakes apart (佐藤輝)."""
        full = self.full_name
        clipped = [full[:end] for end in range(len(self.surname) + 1, len(full))] if " " in self.name else []
        names = {full, self.name, self.surname, self.short, *clipped, *self.nicknames} - {""}
        return names | {plain_kanji(name) for name in names}


class Sense(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Predicates that mean the same in the domain."""

    words: tuple[str, ...] = ()
    opposite: str = ""


class Importance(Struct, frozen=True, forbid_unknown_fields=True):
    """Corrections to the learned scores: predicates that always or never matter, and the least score that does."""

    central: tuple[str, ...] = ()
    side: tuple[str, ...] = ()
    threshold: Annotated[float, Meta(ge=0, le=1)] = 0.0


class Pack(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """A pack's files, merged. The tables are described in docs/domain-packs.md."""

    name: str
    folder: Path
    feeds: tuple[str, ...] = ()
    teams: tuple[Team, ...] = ()
    players: tuple[Player, ...] = ()
    nicknames: dict[str, tuple[str, ...]] = {}
    words: dict[str, tuple[str, ...]] = {}
    quantities: dict[str, tuple[str, ...]] = {}
    senses: dict[str, Sense] = {}
    subjects: dict[Literal["person", "team"], tuple[str, ...]] = {}
    importance: Importance = Importance()

    def team(self, team_id: str) -> Team | None:
        return self._teams.get(team_id)

    def player(self, player_id: str) -> Player | None:
        return self._players.get(player_id)

    def named(self, name: str) -> tuple[Team | Player, ...]:
        """Those whom a written name may mean. Former players count only where no present one fits."""
        return self.names.get(tidy(name), ())

    def sounding(self, kana: str) -> tuple[Team | Player, ...]:
        """Those whose name is read like this hiragana or katakana, whatever its long vowels."""
        return self.sounds.get(sound(kana), ())

    def sense(self, predicate: str) -> str:
        """The name of the predicate's synonym group (打つ for 放つ), or the predicate itself."""
        return self._senses.get(predicate, predicate)

    def opposite(self, predicate: str) -> str | None:
        """The sense that tells the same event from the other side (負ける for 下す)."""
        return self._opposites.get(self.sense(predicate))

    @cached_property
    def names(self) -> dict[str, tuple[Team | Player, ...]]:
        """Each spelling with those who bear it."""
        players = _group((name, player) for player in self.players for name in player.spellings)
        return players | _group((name, team) for team in self.teams for name in {team.name, *team.aliases})

    @cached_property
    def sounds(self) -> dict[str, tuple[Team | Player, ...]]:
        """Each reading, folded by `spelling.sound`, with those who bear it."""
        players = _group(
            (key, p) for p in self.players for key in _sounds(p.reading, *p.reading.split()[:1], *p.nicknames)
        )
        return players | _group((key, t) for t in self.teams for key in _sounds(t.name, *t.aliases, *t.readings))

    @cached_property
    def _teams(self) -> dict[str, Team]:
        return {team.id: team for team in self.teams}

    @cached_property
    def _players(self) -> dict[str, Player]:
        return {player.id: player for player in self.players}

    @cached_property
    def _senses(self) -> dict[str, str]:
        return {word: name for name, sense in self.senses.items() for word in (name, *sense.words)}

    @cached_property
    def _opposites(self) -> dict[str, str]:
        stated = {name: sense.opposite for name, sense in self.senses.items() if sense.opposite}
        return {other: name for name, other in stated.items()} | stated


def _sounds(*names: str) -> set[str]:
    return {key for name in names if re.fullmatch("[ァ-ヶ]+", key := sound(name))}


def _group(pairs: Iterable[tuple[str, Team | Player]]) -> dict[str, tuple[Team | Player, ...]]:
    present: dict[str, list[Team | Player]] = defaultdict(list)
    former: dict[str, list[Team | Player]] = defaultdict(list)
    for key, bearer in pairs:
        (former if isinstance(bearer, Player) and not bearer.active else present)[key].append(bearer)
    return {key: tuple(bearers) for key, bearers in (former | present).items()}


def load_pack(name_or_path: str, extra: Path | None = None) -> Pack:
    """Read a bundled pack by name, or any pack by its folder. `extra` is an operator's TOML file of additions."""
    folder = _find(name_or_path)
    pack = reduce(
        extend, [folder / name for name in (LEARNED, *WRITTEN) if (folder / name).exists()], Pack(folder.name, folder)
    )
    if extra is None:
        return pack
    # A pack's own nicknames may outlast a player, but an operator's unknown name is a slip of the pen.
    extended = extend(pack, extra)
    players = {plain_kanji(player.full_name) for player in extended.players}
    if unknown := sorted(extended.nicknames.keys() - pack.nicknames.keys() - players):
        raise GaiyaError(f"{extra}: {unknown[0]} has nicknames but is not among the players.")
    return extended


def _find(name_or_path: str) -> Path:
    for folder in (PACKS / name_or_path, Path(name_or_path).expanduser()):
        if (folder / "pack.toml").is_file():
            return folder.resolve()
    bundled = ", ".join(sorted(path.parent.name for path in PACKS.glob("*/pack.toml")))
    raise GaiyaError(f"{name_or_path!r} is neither a bundled domain pack ({bundled}) nor a folder with a pack.toml.")


def extend(pack: Pack, path: Path) -> Pack:
    """The pack with one more file's additions and corrections."""
    try:
        text = path.read_text("utf-8-sig")
        tables = msgspec.json.decode(text) if path.suffix == ".json" else tidy(msgspec.toml.decode(text))
        return _checked(_merge(pack, msgspec.convert({"name": pack.name, **tables, "folder": pack.folder}, Pack)))
    except UnicodeDecodeError:
        raise GaiyaError(f"{path} is not UTF-8. Save it as UTF-8.") from None
    except (msgspec.DecodeError, ValueError) as error:
        raise GaiyaError(f"{path}: {error}.") from None


def _merge(old: Pack, new: Pack) -> Pack:
    nicknames = {plain_kanji(name.replace(" ", "")): names for name, names in new.nicknames.items()}
    return Pack(
        new.name,
        old.folder,
        _join(old.feeds, new.feeds),
        tuple(_join_records({t.id: t for t in old.teams}, {t.id: t for t in new.teams}).values()),
        tuple(_nicknamed(player, nicknames) for player in _join_players(old.players, new.players)),
        _join_lists(old.nicknames, nicknames),
        _join_lists(old.words, new.words),
        _join_lists(old.quantities, new.quantities),
        _join_senses(old.senses, new.senses),
        _join_lists(old.subjects, new.subjects),
        _amend(old.importance, new.importance),
    )


def _join(old: tuple[T, ...], new: tuple[T, ...]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(old + new))


def _join_lists(old: dict[T, tuple[str, ...]], new: dict[T, tuple[str, ...]]) -> dict[T, tuple[str, ...]]:
    return old | {key: _join(old.get(key, ()), items) for key, items in new.items()}


def _join_records(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return old | {key: _amend(old[key], record) if key in old else record for key, record in new.items()}


def _amend(old: Any, new: Any) -> Any:
    """Lists grow, and other fields are replaced where the new record states them."""
    stated = {name: value for name, value in msgspec.structs.asdict(new).items() if value or value is False}
    lists = {name: _join(getattr(old, name), value) for name, value in stated.items() if isinstance(value, tuple)}
    return msgspec.structs.replace(old, **stated | lists)


def _join_players(old: tuple[Player, ...], new: tuple[Player, ...]) -> list[Player]:
    """A name that only one player bears is that player, so a new team is a transfer."""
    if not old or not new:
        return [*old, *new]
    players = list(old)
    for player in new:
        namesakes = [i for i, other in enumerate(old) if plain_kanji(other.full_name) == plain_kanji(player.full_name)]
        same = namesakes if len(namesakes) == 1 else [i for i in namesakes if old[i].team == player.team]
        if same:
            players[same[0]] = _amend(old[same[0]], msgspec.structs.replace(player, name=old[same[0]].name))
        else:
            players.append(player)
    return players


def _nicknamed(player: Player, nicknames: dict[str, tuple[str, ...]]) -> Player:
    more = nicknames.get(plain_kanji(player.full_name))
    return msgspec.structs.replace(player, nicknames=_join(player.nicknames, more)) if more else player


def _join_senses(old: dict[str, Sense], new: dict[str, Sense]) -> dict[str, Sense]:
    """A word has one sense, so naming it again moves it."""
    moved = {word for name, sense in new.items() for word in (name, *sense.words)}
    kept = {
        name: msgspec.structs.replace(sense, words=tuple(word for word in sense.words if word not in moved))
        for name, sense in old.items()
        if name in new or name not in moved
    }
    return _join_records(kept, new)


def _checked(pack: Pack) -> Pack:
    if nameless := [team.id for team in pack.teams if not team.name]:
        raise ValueError(f"the new team {nameless[0]!r} needs a name")
    teams = {team.id for team in pack.teams}
    if teams and (stray := next((p for p in pack.players if p.team and p.team not in teams), None)):
        raise ValueError(f"{stray.name}'s team {stray.team!r} is none of {', '.join(sorted(teams))}")
    for pattern in (pattern for patterns in pack.quantities.values() for pattern in patterns):
        try:
            re.compile(f"(?:{pattern})")
        except re.error as error:
            raise ValueError(f"the quantity {pattern!r} is not a regular expression: {error}") from None
    return pack
