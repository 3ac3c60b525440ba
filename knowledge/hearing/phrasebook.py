"""A model of what people say to the bot: its words by their sound, and how likely each is after another.

It is a class bigram model, P(word | previous) = P(class | previous class) P(word | class), and costs are -log P.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from knowledge.domain.pack import Pack, Player, Team
from knowledge.domain.spelling import plain_kanji
from knowledge.errors import GaiyaError
from knowledge.hearing.expectation import Expected
from knowledge.hearing.sounds import features, morae, pronounce
from knowledge.language.vocabulary import Vocabulary
from models.tokens import normalise

EDGE, OTHER, NUMBER, UNIT = "{edge}", "{other}", "{number}", "{unit}"
TEAM, PERSON, DAY, TERM, NEWS = "{team}", "{person}", "{day}", "{term}", "{news}"

_CLASSES = (OTHER, NUMBER, UNIT, TEAM, PERSON, DAY, TERM, NEWS)
_COMMON_SPEECH = Path(__file__).with_name("speech.toml")
_SEEN_PAIRS = 0.8  # The share of probability that goes to pairs of words which some pattern has.
_OTHER_SHARE = 0.15  # Of the rest, the share of words that are in no list.
_OTHER_AGAIN = 0.7  # The cost of going on in everyday words, once a sentence has left the patterns.
_IN_THE_NEWS = 0.85  # The share of questions about people that are about someone in the recent news.
_USUAL_NAME = 8  # How much more often a team goes by its usual name than by any one alias.


class Entry(NamedTuple):
    """One way to say a word. `cost` is that of the word within its class."""

    text: str
    kind: str
    cost: float
    sound: str


class _Tables(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    examples: str = ""
    inventions: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    readings: dict[str, str] = {}

    def __post_init__(self) -> None:
        for slot in " ".join(self.patterns).split():
            words = slot.removesuffix("|").split("|")
            if any(not word or (word[0] == "{" and word not in _CLASSES) for word in words):
                raise ValueError(f"The slot {slot!r} has an empty word or an unknown class")


class Phrasebook:
    def __init__(self, pack: Pack) -> None:
        files = [_read(path) for path in (_COMMON_SPEECH, pack.folder / "speech.toml") if path.exists()]
        self.examples = next(file.examples for file in reversed(files) if file.examples)
        self.inventions = [phrase for file in files for phrase in file.inventions]
        self._pack, self._readings = pack, {word: kana for file in files for word, kana in file.readings.items()}
        self._sounds = lru_cache(maxsize=20_000)(self._find_sounds)
        self._pairs = _count_pairs([pattern for file in files for pattern in file.patterns])
        self._totals = {previous: sum(counts.values()) for previous, counts in self._pairs.items()}
        counts = sum(self._pairs.values(), Counter[str]())
        self._alone = {kind: (1 - _OTHER_SHARE) * count / counts.total() for kind, count in counts.items()}
        self._alone[OTHER] += _OTHER_SHARE
        self._standing = list(self._standing_entries(Vocabulary(pack)))

    def step(self, previous: str, kind: str) -> float:
        """The cost of a word's class after another's."""
        if previous == kind == OTHER:
            return _OTHER_AGAIN
        paired = self._pairs[previous][kind] / self._totals[previous]
        seen = _SEEN_PAIRS / 2 if previous == OTHER else _SEEN_PAIRS
        return -math.log(seen * paired + (1 - seen) * self._alone[kind])

    def entries(self, expected: Expected) -> list[Entry]:
        """Every word that may be said just now."""
        return [
            *self._standing,
            *self._class(PERSON, expected.people, _IN_THE_NEWS),
            *self._class(NEWS, expected.words),
        ]

    def _standing_entries(self, vocabulary: Vocabulary) -> Iterator[Entry]:
        for word in self._alone:
            if not word.startswith("{"):
                yield from self._class(word, {word: 1})
        counts = [phrase for phrase in vocabulary.labels if phrase.count("#") == 1]
        terms = [phrase for phrase in vocabulary.labels if "#" not in phrase]
        terms += [word for words in self._pack.words.values() for word in words]
        yield from self._class(TERM, dict.fromkeys([*terms, *(c.replace("#", "何") for c in counts if c[0] == "#")], 1))
        yield from self._class(UNIT, {phrase[1:]: 1 for phrase in counts if phrase[0] == "#"})
        yield from self._class(DAY, {word: 1 / (1 + abs(days)) for word, days in vocabulary.days.items()})
        teams = {alias: 1 for team in self._pack.teams for alias in team.aliases}
        yield from self._class(TEAM, teams | {team.name: _USUAL_NAME for team in self._pack.teams})
        people = {plain_kanji(name): 1 for p in self._pack.players if p.active for name in (p.surname, p.full_name)}
        nicknames = [*vocabulary.nicknames, *(name for player in self._pack.players for name in player.nicknames)]
        yield from self._class(PERSON, people | dict.fromkeys(nicknames, _USUAL_NAME), 1 - _IN_THE_NEWS)

    def _class(self, kind: str, weights: Mapping[str, float], share: float = 1) -> Iterator[Entry]:
        total = sum(weights.values())
        for word, weight in weights.items():
            for sound in self._sounds(word, kind in (TEAM, PERSON)):
                yield Entry(word, kind, -math.log(share * weight / total), sound)

    def _find_sounds(self, word: str, is_name: bool) -> set[str]:
        """A name also keeps the dictionary's reading, since people who know it only from print say that."""
        if stated := self._readings.get(word):
            return {features(morae(kana)) for kana in stated.split()}
        spoken = pronounce(word)
        usual = tuple(mora for part in spoken for mora in part.morae) if all(part.morae for part in spoken) else ()
        bearers = self._pack.named(word) if is_name else ()
        known = [morae(kana) for bearer in bearers for kana in _readings(word, bearer)]
        return {features(run) for run in (usual, *known) if run} or {""}


def _readings(name: str, bearer: Team | Player) -> list[str]:
    if isinstance(bearer, Team):
        return [kana for kana in bearer.readings if name == bearer.name][:1]
    if name == plain_kanji(bearer.surname):
        return bearer.reading.split()[:1]
    return [bearer.reading.replace(" ", "")] if name == plain_kanji(bearer.full_name) else []


def _count_pairs(patterns: list[str]) -> dict[str, Counter[str]]:
    """How often each word follows each other, if every choice within a pattern is as likely as the next."""
    pairs: dict[str, Any] = defaultdict(Counter)
    for pattern in patterns:
        last = {EDGE: 1.0}
        for slot in [*pattern.split(), EDGE]:
            words = [word for word in slot.split("|") if word]
            skipped = 0.5 if slot.endswith("|") else 0
            chances = dict.fromkeys(words, (1 - skipped) / len(words))
            for previous, word in product(last, words):
                pairs[previous][word] += last[previous] * chances[word]
            last = {w: last.get(w, 0) * skipped + chances.get(w, 0) for w in (last if skipped else {}) | chances}
    return dict(pairs)


def _read(path: Path) -> _Tables:
    try:
        return msgspec.toml.decode(normalise(path.read_text("utf-8-sig")), type=_Tables)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise GaiyaError(f"{path}: {error}.") from None
