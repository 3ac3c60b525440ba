"""Names and quantities: those that the lexicon knows, and people whom only the context reveals."""

import re
from dataclasses import dataclass, field

from msgspec.structs import replace

from models.numerals import kanji_value
from models.parsing.lexicon import GUIDES, Entry, Lexicon
from models.parsing.names import is_foreign, person_end
from models.parsing.records import Entity, Word
from models.parsing.words import NOMINAL, join

_KANJI_NUMBER = re.compile("[〇一二三四五六七八九十百千]+(?![塁、・])")
_DASH = re.compile("[xX]?[-―−–—‐ー対]")
_NAMED = frozenset({"person", "team", "place", "organisation", "play"})


@dataclass(slots=True)
class Cast:
    """The teams and people that a text has named so far, which tell namesakes apart."""

    teams: set[str] = field(default_factory=set)
    people: set[str] = field(default_factory=set)
    strangers: set[str] = field(default_factory=set)


def recognise(text: str, words: list[Word], entries: dict[int, Entry], lexicon: Lexicon, cast: Cast) -> list[Word]:
    """The words, with each name joined into one and each entity attached."""
    found: list[Word] = []
    i = 0
    while i < len(words):
        word, after = words[i], i + 1
        if word.pos in NOMINAL or "ァ" <= word.surface[0] <= "ン":
            entry = entries.get(word.start)
            if end := person_end(words, i, found, cast.strangers):
                word, after = _person(text, words[i:end], entries, found, lexicon, cast), end
            elif entry is None:
                word = _unlisted(words, i, lexicon)
            elif entry.kind not in GUIDES:
                word = _with_entity(word, entry.kind, entry.ids)
            if word.detail == "team" and word.entity:
                cast.teams.update(word.entity.ids)
        found.append(word)
        i = after
    return found


def _with_entity(word: Word, kind: str, ids: tuple[str, ...] = (), team: str = "") -> Word:
    value = word.surface if kind in _NAMED else plain_quantity(word.surface, kind)
    return replace(word, detail=kind, entity=Entity(kind, word.surface, word.start, word.end, ids, value, team))


def _unlisted(words: list[Word], i: int, lexicon: Lexicon) -> Word:
    word = words[i]
    if word.surface in lexicon.initials and any(other.detail == "score" for other in words[max(i - 1, 0) : i + 2]):
        return _with_entity(word, "team", (lexicon.initials[word.surface],))
    if word.subpos == "固有名詞":
        return _with_entity(word, "place" if word.detail == "地名" else "organisation")
    return word


def _person(
    text: str, parts: list[Word], entries: dict[int, Entry], before: list[Word], lexicon: Lexicon, cast: Cast
) -> Word:
    word = join(text, parts, parts[0].start, parts[-1].end, "person")
    # A foreign player is listed by surname, which comes last.
    listed = entries.get(parts[-1].start) if len(parts) == 1 or is_foreign(parts[-1]) else None
    ids = listed.ids if listed and listed.kind == "person" else ()
    team = _team_before(before)
    ids = _narrowed(ids, team, word.surface, lexicon, cast)
    if len(ids) == 1:
        cast.people.add(ids[0])
    elif not ids:
        cast.strangers.update(part.surface for part in (parts[0], parts[-1]) if len(part.surface) > 1)
    return _with_entity(word, "person", () if len(parts) == 1 and word.surface in cast.strangers else ids, team)


def _team_before(before: list[Word]) -> str:
    """The team in 広島・栗林, 阪神の森下 or ロッテの先発・小島."""
    for word in reversed(before[-5:]):
        if word.detail == "team" and word.entity:
            return word.entity.ids[0] if word.entity.ids else word.surface
        if word.surface not in ("・", "の") and word.detail != "role":
            break
    return ""


def _narrowed(ids: tuple[str, ...], team: str, name: str, lexicon: Lexicon, cast: Cast) -> tuple[str, ...]:
    if team:
        # A surname on another team is another person; a full name there has moved.
        return tuple(i for i in ids if lexicon.teams.get(i) == team) or (ids if len(ids) == 1 and len(name) > 3 else ())
    if len(ids) < 2:
        return ids
    return (
        tuple(i for i in ids if i in cast.people) or tuple(i for i in ids if lexicon.teams.get(i) in cast.teams) or ids
    )


def plain_quantity(text: str, kind: str) -> str:
    """10回 for 十回, and 3-2 for 3対2."""
    if kind == "score":
        return _DASH.sub("-", text).rstrip("xX")
    return _KANJI_NUMBER.sub(lambda match: str(kanji_value(match[0])), text.replace("初回", "1回"))
