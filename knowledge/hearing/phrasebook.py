"""The words that may be said just now, each with its sound and its probability within its class."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from wordfreq import get_frequency_dict

from knowledge.domain.pack import Pack, Player, Team
from knowledge.domain.spelling import plain_kanji
from knowledge.hearing.expectation import Expected
from knowledge.hearing.grammar import DAY, NUMBER, PERSON, TEAM, Grammar, Token, token_of
from knowledge.hearing.samples import Samples
from knowledge.hearing.sounds import Morae, Spoken, features, morae, pronounce
from knowledge.language.vocabulary import Vocabulary
from models.parsing.words import tag

# Where the words of a class come from, as shares of it.
_PEOPLE_IN_NEWS, _PEOPLE_IN_ROSTER = 0.8, 0.15
_TEAMS_IN_PACK, _TEAMS_IN_NEWS = 0.7, 0.3  # Schools and countries play too.
_WORDS_IN_LISTS, _WORDS_IN_NEWS = 0.3, 0.4
_ANY_NUMBER = 0.05
_MOST_READINGS = 8
_USUAL_NAME = 8  # How much more often a team goes by its usual name than by any one alias.
_BY_NICKNAME = 0.3  # How often a fan uses a nickname, against the surname.
_RARE_WORD, _PER_MORA = 1e-4, 0.12  # A word that the frequency list lacks.


class Entry(NamedTuple):
    """One way to say a word. `in_kind` is P(token | its class), and `in_token` is P(text | token)."""

    text: str
    token: Token
    in_kind: float
    in_token: float
    morae: Morae
    sound: str


class Phrasebook:
    def __init__(self, pack: Pack, samples: Samples) -> None:
        self.grammar = Grammar(samples.sentences.split())
        self._pack, vocabulary = pack, Vocabulary(pack)
        self._stated = {word: {*map(morae, kana.split())} for word, kana in samples.readings.items()}
        self._ways_to_say = lru_cache(maxsize=20_000)(self._find_ways)
        self._terms = _shares(dict.fromkeys(_terms(vocabulary, pack), 1), _WORDS_IN_LISTS)
        self._nicknames = _nicknames(vocabulary, pack)
        self._standing = list(self._standing_entries(vocabulary))

    def entries(self, expected: Expected) -> list[Entry]:
        people, words = expected.people, _shares(expected.words, _WORDS_IN_NEWS)
        nicknamed = {word: _BY_NICKNAME * people[name] for word, name in self._nicknames if name in people}
        return [
            *self._standing,
            *self._fillers(PERSON, _shares(nicknamed | people, _PEOPLE_IN_NEWS)),
            *self._fillers(TEAM, _shares(expected.names, _TEAMS_IN_NEWS)),
            *self._words(self._terms | {word: share + self._terms.get(word, 0) for word, share in words.items()}),
        ]

    def as_written(self, spoken: Spoken) -> Iterator[Entry]:
        """One of Whisper's own words, which may be a name that nothing lists."""
        word, token = spoken.word, token_of(spoken.word)
        if token.kind == NUMBER:
            yield _filler(NUMBER, word.surface, _ANY_NUMBER, spoken.morae)
        else:  # The lists have 辞める, and so vouch for 辞め.
            yield self._word(token, self._terms.get(word.base, 0), spoken.morae)
        if word.subpos == "固有名詞" or word.detail == "unknown":
            slot = TEAM if word.detail in ("地名", "一般") else PERSON
            yield _filler(slot, word.surface, _everyday(word.surface, spoken.morae), spoken.morae)

    def _standing_entries(self, vocabulary: Vocabulary) -> Iterator[Entry]:
        yield from self._fillers(DAY, _shares({word: 1 / (1 + abs(days)) for word, days in vocabulary.days.items()}, 1))
        yield from self._fillers(TEAM, _shares(_team_names(self._pack), _TEAMS_IN_PACK))
        yield from self._fillers(PERSON, _shares(_roster(self._pack, self._nicknames), _PEOPLE_IN_ROSTER))
        for token, said in sorted(self.grammar.words):
            for run in sorted(self._stated.get(token.key, [said])):
                yield self._word(token, self._terms.get(token.key, 0), run)

    def _fillers(self, slot: str, shares: Mapping[str, float]) -> Iterator[Entry]:
        return (_filler(slot, word, share, run) for word, share in shares.items() for run in self._ways_to_say(word))

    def _words(self, shares: Mapping[str, float]) -> Iterator[Entry]:
        for word, share in shares.items():
            yield from (self._word(_token(word), share, run) for run in self._ways_to_say(word))

    def _word(self, token: Token, share: float, run: Morae) -> Entry:
        in_kind = self.grammar.in_kind(token, share, _everyday(token.key, run))
        return Entry(token.key, token, in_kind, 1, run, features(run))

    def _find_ways(self, word: str) -> list[Morae]:
        """A name also keeps the dictionary's reading, since people who know it only from print say that."""
        parts = [self._stated.get(spoken.word.surface, {spoken.morae}) for spoken in pronounce(word)]
        joined = {sum(runs, ()) for runs in islice(product(*parts), _MOST_READINGS) if all(runs)}
        known = {morae(kana) for bearer in self._pack.named(word) for kana in _readings(word, bearer)}
        return sorted((self._stated.get(word, joined) | known) - {()})


def _filler(slot: str, word: str, share: float, run: Morae) -> Entry:
    return Entry(word, Token(slot, slot), 1, share, run, features(run))


@lru_cache(maxsize=20_000)
def _token(phrase: str) -> Token:
    return Token(phrase, token_of(tag(phrase)[-1]).kind)


def _shares(weights: Mapping[str, float], share: float) -> dict[str, float]:
    total = sum(weights.values())
    return {word: share * weight / total for word, weight in weights.items()}


def _everyday(word: str, run: Morae) -> float:
    """P(word) in Japanese at large."""
    frequency: float = get_frequency_dict("ja", "small").get(word.lower(), 0)
    return frequency or _RARE_WORD * _PER_MORA ** len(run)


def _terms(vocabulary: Vocabulary, pack: Pack) -> Iterator[str]:
    yield from (term for phrase in vocabulary.labels if "#" not in (term := phrase.strip("#")) and term)
    yield from vocabulary.spellings
    yield from (word for words in pack.words.values() for word in words)


def _nicknames(vocabulary: Vocabulary, pack: Pack) -> list[tuple[str, str]]:
    """Each nickname with the surname that it stands for."""
    of_players = [(word, plain_kanji(player.surname)) for player in pack.players for word in player.nicknames]
    return [*vocabulary.nicknames.items(), *of_players]


def _team_names(pack: Pack) -> dict[str, float]:
    return {alias: 1 for team in pack.teams for alias in team.aliases} | {t.name: _USUAL_NAME for t in pack.teams}


def _roster(pack: Pack, nicknames: Iterable[tuple[str, str]]) -> dict[str, float]:
    names: dict[str, float] = {plain_kanji(n): 1 for p in pack.players if p.active for n in (p.surname, p.full_name)}
    return names | {word: _USUAL_NAME for word, _ in nicknames}


def _readings(name: str, bearer: Team | Player) -> list[str]:
    if isinstance(bearer, Team):
        return [kana for kana in bearer.readings if name == bearer.name][:1]
    if name == plain_kanji(bearer.surname):
        return bearer.reading.split()[:1]
    return [bearer.reading.replace(" ", "")] if name == plain_kanji(bearer.full_name) else []
