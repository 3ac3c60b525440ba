"""A pack's names and words, in the form that the parser takes."""

import re

from knowledge.domain.pack import Pack, Player, Team
from knowledge.domain.spelling import hiragana
from models.parsing.lexicon import Entry, Lexicon
from models.parsing.words import tag

# Shorter readings are too often other words: まき, もり, とら.
_READING = re.compile("[ァ-ー]{3,}")


def build_lexicon(pack: Pack, *, kana: bool = False) -> Lexicon:
    """With `kana`, names are also known by their readings, as fans type them."""
    entries = _readings(pack) if kana else {}
    entries |= {
        word: Entry("play" if kind == "deed" else kind) for kind, words in pack.words.items() for word in words if word
    }
    entries |= {name: _entry(bearers) for name, bearers in pack.names.items() if name}
    return Lexicon(
        entries,
        deeds=pack.words.get("deed", ()),
        quantities=pack.quantities,
        teams={player.id: player.team for player in pack.players},
        initials={team.initial: team.id for team in pack.teams if team.initial},
        subjects={word: actor for actor, words in pack.subjects.items() for word in words},
    )


def _entry(bearers: tuple[Team | Player, ...]) -> Entry:
    return Entry("team" if isinstance(bearers[0], Team) else "person", tuple(bearer.id for bearer in bearers))


def _readings(pack: Pack) -> dict[str, Entry]:
    players = (p for p in pack.players if p.active)
    readings = {r for p in players for r in (p.reading.replace(" ", ""), *p.reading.split()[:1], *p.nicknames)}
    readings |= {reading for team in pack.teams for reading in (team.name, *team.aliases, *team.readings)}
    return {
        spelling: _entry(bearers)
        for reading in readings
        if _READING.fullmatch(reading) and (bearers := pack.sounding(reading))
        for spelling in (reading, hiragana(reading))
        if isinstance(bearers[0], Team) or spelling != reading or not _is_common_word(spelling)
    }


def _is_common_word(spelling: str) -> bool:
    """ファン is read like the player 黄, and never means him."""
    first, *rest = tag(spelling)
    return not rest and first.subpos != "固有名詞" and first.detail != "unknown"
