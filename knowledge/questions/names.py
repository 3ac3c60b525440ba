"""Finding names in a question that only the news can vouch for. A line of chat gives the analyser little context."""

from collections.abc import Sequence

from msgspec.structs import replace

from knowledge.domain.pack import Player, Team
from knowledge.domain.spelling import katakana, plain_kanji
from knowledge.index import Scope
from knowledge.language.marks import Marker
from models.parsing.records import Entity, Sentence, Word

_MOST_WORDS = 3
_HONORIFICS = ("さん", "くん", "君", "ちゃん", "選手", "投手", "監督")


def with_known_names(sentence: Sentence, scope: Scope, marker: Marker) -> Sentence:
    words, index = [], 0
    while index < len(sentence.words):
        runs = (sentence.words[index : index + n] for n in range(min(_MOST_WORDS, len(sentence.words) - index), 0, -1))
        named = ((len(run), word) for run in runs if (word := _as_name(run, sentence.text, scope, marker)))
        length, word = next(named, (1, _checked(sentence.words[index], scope, marker)))
        words.append(word)
        index += length
    return replace(sentence, words=tuple(words), entities=tuple(word.entity for word in words if word.entity))


def _checked(word: Word, scope: Scope, marker: Marker) -> Word:
    """A word that the news uses, and mostly not as a name, is no name: ファン and 元 are players' names too."""
    entity = word.entity
    if not entity or entity.kind != "person" or (len(word.surface) > 2 and marker.pack.named(word.surface)):
        return word
    is_common = 2 * scope.count(f"&{word.surface}") < scope.count(word.surface) - 1
    is_thing = word.surface in marker.vocabulary.labels or word.surface.endswith("賞")
    return replace(word, entity=None, lemma=word.surface) if is_common or is_thing else word


def _as_name(run: Sequence[Word], text: str, scope: Scope, marker: Marker) -> Word | None:
    start, end = run[0].start, run[-1].end
    written = text[start:end]
    if any(word.pos in ("助詞", "補助記号") or (word.entity and word.entity.ids) for word in run):
        return None
    if written in marker.vocabulary.labels or (len(written) < 2 and not text.startswith(_HONORIFICS, end)):
        return None
    if teams := [team.id for team in marker.pack.named(written) if isinstance(team, Team) and team.name == written]:
        return replace(
            run[0], surface=written, end=end, entity=Entity("team", written, start, end, tuple(teams), written)
        )
    spelling = katakana(plain_kanji(written)) if len(written) > 3 else plain_kanji(written)
    players = [
        player for player in marker.pack.named(written) if isinstance(player, Player) and written in player.nicknames
    ]
    person = None if players else scope.person(spelling)
    if not players and not person:
        return None
    name = (
        written
        if not person
        else person.surname
        if spelling in (person.surname, *person.sounds[:1])
        else person.full_name
    )
    entity = Entity("person", written, start, end, tuple(player.id for player in players), name)
    return replace(run[0], surface=written, lemma=name, pos="名詞", subpos="固有名詞", end=end, entity=entity)
