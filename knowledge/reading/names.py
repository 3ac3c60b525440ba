"""Names that the analyser, going by grammar alone, reads wrongly in a report."""

from collections.abc import Sequence

from msgspec.structs import replace

from knowledge.domain.pack import Player
from knowledge.language.marks import Marker
from models.parsing.records import Entity, Sentence, Word

_FORMER = "元"
_LEADING_WORDS = 4  # 元中日の右腕, before a name.


def with_names_checked(sentence: Sentence, marker: Marker) -> Sentence:
    words = sentence.words
    checked = tuple(
        _checked(word, words[max(0, at - _LEADING_WORDS) : at], words[at + 1 : at + 2], marker)
        if word.pos == "名詞"
        else word
        for at, word in enumerate(words)
    )
    return replace(sentence, words=checked)


def _checked(word: Word, before: Sequence[Word], after: Sequence[Word], marker: Marker) -> Word:
    entity = word.entity
    if entity is None:
        return _as_player(word, before, marker) if before and before[-1].detail in ("team", "role") else word
    if entity.kind != "person":
        return word
    if entity.team and any(other.surface == _FORMER for other in before):  # 元中日の福谷 plays for somebody else.
        return replace(word, entity=replace(entity, team=""))
    is_introduced = entity.team or any(other.detail in ("title", "role") for other in (*before[-1:], *after))
    if not is_introduced and "=place" in marker.vocabulary.labels.get(word.surface, ()):  # 神宮 is a player too.
        return replace(word, entity=replace(entity, kind="place", ids=()))
    return word


def _as_player(word: Word, before: Sequence[Word], marker: Marker) -> Word:
    """An ordinary word is a player's name after his team or his job: ソフトバンク大関, 守護神キハダ."""
    team = marker.team_id(before[-1].entity) if before[-1].entity else ""
    players = (bearer for bearer in marker.pack.named(word.surface) if isinstance(bearer, Player))
    ids = tuple(player.id for player in players if player.active and team in ("", player.team))
    if not ids or len(word.surface) < 2 or word.surface in marker.vocabulary.labels:
        return word
    return replace(word, entity=Entity("person", word.surface, word.start, word.end, ids, word.surface, team))
