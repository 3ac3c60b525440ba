"""Finding names in a question that only the news can vouch for. A line of chat gives the analyser little context."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from knowledge.domain.pack import Player, Team
from knowledge.domain.spelling import katakana, plain_kanji
from knowledge.index import Scope
from knowledge.language.marks import Marker
from models.parsing.records import Entity, Sentence, Word
from models.tokens import tokenise

_MOST_WORDS, _LONGEST_NAME = 3, 9
_RUN = re.compile("[一-龥々ァ-ヶーA-Za-z]{3,}")
_NEW_SCRIPT = re.compile("[ァ-ヶー](?!戦|監督|選手|投手|氏)[一-龥]")  # ダルビッシュ初登板
_BEFORE_TTE = re.compile("[一-龥]{2}(?=って)")
_NAME_AND_VERB = re.compile("[一-龥]{1,3}(?=[一-龥](?:った|[ちつてけげかい][たるなまつせ]))")
_HONORIFICS = ("さん", "くん", "君", "ちゃん", "選手", "投手", "監督")


def with_names_set_off(text: str, scope: Scope, marker: Marker) -> str:
    """Spaces where a dropped particle runs a name into other words: 今日森ケガ, 今宮一発, レスターノーノー."""
    labels, days = marker.vocabulary.labels, marker.vocabulary.days

    def is_name(letters: str) -> bool:
        return bool(marker.pack.named(letters) or scope.person(plain_kanji(letters)))

    def parted(run: str) -> str:
        openings = (run[:end] for end in range(min(len(run), _LONGEST_NAME), 0, -1))
        first = next((word for word in openings if word in days or word in labels or is_name(word)), run)
        rest = run[len(first) :]
        words = [rest[:end] for end in range(1, min(len(rest), _LONGEST_NAME) + 1)]
        if first in days:
            is_joint = any(map(is_name, words))
        else:
            is_own_word = len(first) == 1 and len(run) > 1 and scope.count(run[:2]) > scope.count(f"&{first}")
            is_new_word = any(w in labels or w in days for w in words[1:]) or bool(
                _NEW_SCRIPT.match(run, len(first) - 1)
            )
            is_joint = first not in labels and not is_own_word and is_new_word
        return f"{first} {parted(rest)}" if is_joint and not scope.count(run) else run

    def quoted(noun: re.Match[str]) -> str:
        """引退って has no verb 退く in it."""
        return noun[0] + " " * bool(noun[0] in labels or scope.count(noun[0]))

    def before_verb(found: re.Match[str]) -> str:
        """山崎勝った is not about 山崎勝己."""
        verb = tokenise(found.string[found.end() : found.end() + 5])[0]
        is_clipped = verb.pos == "動詞" and marker.pack.named(found[0] + verb.surface[0])
        return found[0] + " " * bool(is_clipped and is_name(found[0]))

    text = _NAME_AND_VERB.sub(before_verb, text)
    return _BEFORE_TTE.sub(quoted, _RUN.sub(lambda run: parted(run[0]), text))


def with_known_names(sentence: Sentence, scope: Scope, marker: Marker) -> Sentence:
    words: list[Word] = []
    index = 0
    while index < len(sentence.words):
        runs = (sentence.words[index : index + n] for n in range(min(_MOST_WORDS, len(sentence.words) - index), 0, -1))
        named = ((len(run), word) for run in runs if (word := _as_name(run, sentence.text, scope, marker)))
        length, word = next(named, (1, _checked(sentence.words[index], words[-1:], scope, marker)))
        words.append(word)
        index += length
    return replace(sentence, words=tuple(words), entities=tuple(word.entity for word in words if word.entity))


def _checked(word: Word, before: Sequence[Word], scope: Scope, marker: Marker) -> Word:
    """A word that the news uses, and mostly not as a name, is no name: ファン and 元 are players' names too."""
    entity = word.entity
    if not entity or entity.kind != "person" or (len(word.surface) > 2 and marker.pack.named(word.surface)):
        return word
    if "ぁ" <= word.surface[0] <= "ん" and any(other.form.startswith(("連体", "終止")) for other in before):
        return replace(word, entity=None, lemma=word.surface, subpos="普通名詞")  # 続けるつもり is not about 津森.
    is_common = 2 * scope.count(f"&{word.surface}") < scope.count(word.surface) - 1
    is_thing = word.surface in marker.vocabulary.labels or word.surface.endswith("賞")
    return replace(word, entity=None, lemma=word.surface) if is_common or is_thing else word


def _as_name(run: Sequence[Word], text: str, scope: Scope, marker: Marker) -> Word | None:
    start, end = run[0].start, run[-1].end
    written = text[start:end]
    if any(word.pos in ("助詞", "補助記号") or (word.entity and word.entity.ids) for word in run):
        return None
    if run[0].pos == "動詞" and len(written) <= 3:  # The あっ of あった, though the news has an あっちゃん.
        return None
    is_sign = run[0].pos == "記号" and len(run) == 1  # The 鷹 of 鷹きょうどう, which MeCab can make nothing of.
    if written in marker.vocabulary.labels or (len(written) < 2 and not (is_sign or text.startswith(_HONORIFICS, end))):
        return None
    named = marker.pack.named(written)
    if teams := [team.id for team in named if isinstance(team, Team) and (team.name == written or is_sign)]:
        return replace(
            run[0], surface=written, end=end, entity=Entity("team", written, start, end, tuple(teams), written)
        )
    spelling = katakana(plain_kanji(written)) if len(written) > 3 else plain_kanji(written)
    players = [player for player in named if isinstance(player, Player) and written in player.nicknames]
    person = None if players else scope.person(spelling)
    if not players and not person:
        return None
    name = written if not person else person.surname if spelling == person.surname else person.full_name
    entity = Entity("person", written, start, end, tuple(player.id for player in players), name)
    return replace(run[0], surface=written, lemma=name, pos="名詞", subpos="固有名詞", end=end, entity=entity)
