"""From speech to the text of a question.

Whisper transcribes twice: in words, with a hint, and in kana, which keeps sounds that its choice of words loses (it
writes 掃除 and そうじつ for 早実). Both are mended, and the likeliest sentence in the light of both is taken.
"""

import math
import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from knowledge.domain.pack import Pack
from knowledge.hearing.expectation import Expected
from knowledge.hearing.grammar import PERSON, TEAM
from knowledge.hearing.mending import Mender, Sentence
from knowledge.hearing.phrasebook import Phrasebook
from knowledge.hearing.samples import load_samples
from knowledge.hearing.sounds import Transcript
from models.speech.records import Guess, Hint, Speech, UnheardError
from models.tokens import normalise

_HINTED_PEOPLE = 20  # More cost time, and draw Whisper to names that nobody said.
_KANA_HINT = Hint(talk="きょうの ちゅうにち どうだった？ だれが ホームラン うったの？", in_kana=True)
_LEAST_CONFIDENCE = -1.0  # Whisper's own threshold, on the mean log probability of a token.
_BROKEN_OFF = 15  # A guess that lacks more features than this, about three morae, has stopped early.
_MOST_KANA = 64  # In morae. A longer pass in kana is slow, and often breaks off.
_MENDED_GUESSES = 3
_PER_EDIT, _PER_LETTER = 1.6, 0.5  # In nats, fitted on spoken questions.
_NONSENSE, _NONSENSE_PER_MORA = 10, 5  # A sentence that costs more is no Japanese, however it is mended.
_RISING = 0.25  # The share of Whisper's belief in a question mark that settles the matter.
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")


class _Heard(NamedTuple):
    transcript: Transcript
    log_probability: float


class Ear:
    def __init__(self, pack: Pack) -> None:
        self._teams = [team.name for team in pack.teams]
        self._samples = load_samples(pack)
        self._phrasebook = Phrasebook(pack, self._samples)

    def hear(self, speech: Speech, expected: Expected) -> str:
        """Raises `UnheardError` if nothing can be made out."""
        guesses = speech(self.hint(expected))
        if not guesses or guesses[0].confidence < _LEAST_CONFIDENCE or not self._has_words(guesses[0]):
            raise UnheardError("unclear")
        first = _transcript(guesses[0])
        in_kana, least = speech(_KANA_HINT) if len(first.morae) <= _MOST_KANA else [], len(first.sound) - _BROKEN_OFF
        return self._choose(self._usable(guesses, least), self._usable(in_kana, least), expected)

    def hint(self, expected: Expected) -> Hint:
        return Hint((*self._teams, *[*expected.people][:_HINTED_PEOPLE]), self._samples.examples)

    def _choose(self, in_words: list[_Heard], in_kana: list[_Heard], expected: Expected) -> str:
        mender = Mender(self._phrasebook, expected, [heard.transcript for heard in in_words + in_kana])
        cost = partial(_cost, in_words=in_words, in_kana=in_kana or in_words)  # The weights are fitted for two passes.
        unmended = min((mender.leave(heard.transcript) for heard in in_words), key=cost)
        likeliest = _distinct(in_words[:_MENDED_GUESSES] + in_kana[:_MENDED_GUESSES])
        best = min([unmended, *(sentence for each in likeliest for sentence in mender.mend(each))], key=cost)
        if cost(best) > _NONSENSE + _NONSENSE_PER_MORA * sum(len(word.morae) or len(word.text) for word in best.words):
            raise UnheardError("unclear")
        return self._written(best, unmended, rises=_rises(in_words))

    def _written(self, best: Sentence, unmended: Sentence, *, rises: bool) -> str:
        tokens = [word.token for word in best.words]
        # Whisper often misses the rise in pitch that is all that makes 勝った a question.
        if rises or self._phrasebook.grammar.asks(tokens):
            return f"{best.text}?"
        # It knows everyday talk better than the grammar does.
        return best.text if any(token.kind in (TEAM, PERSON) for token in tokens) else unmended.text

    def _usable(self, guesses: list[Guess], least_features: int) -> list[_Heard]:
        heard = [_Heard(_transcript(guess), guess.log_probability) for guess in guesses if self._has_words(guess)]
        return [each for each in heard if len(each.transcript.sound) >= least_features]

    def _has_words(self, guess: Guess) -> bool:
        is_invented = any(phrase in guess.text for phrase in self._samples.inventions)
        return bool(_letters(normalise(guess.text))) and not is_invented


def _transcript(guess: Guess) -> Transcript:
    return Transcript(_THOUSANDS.sub("", normalise(guess.text)))


def _distinct(guesses: Sequence[_Heard]) -> list[Transcript]:
    """The first transcript of each sound."""
    return list({transcript.sound: transcript for transcript, _ in reversed(guesses)}.values())


def _cost(sentence: Sentence, in_words: Sequence[_Heard], in_kana: Sequence[_Heard]) -> float:
    """-log P(sentence) P(guesses in words | sentence) P(guesses in kana | sentence)."""
    return sentence.cost + _mishearing(sentence, in_words, _PER_LETTER) + _mishearing(sentence, in_kana, 0)


def _mishearing(sentence: Sentence, guesses: Sequence[_Heard], per_letter: float) -> float:
    chances = []
    for transcript, log_probability in guesses:
        letters = Levenshtein.distance(sentence.text, transcript.text, processor=_letters)
        edits = Levenshtein.distance(sentence.sound, transcript.sound) if letters else 0
        chances.append(log_probability - _PER_EDIT * edits - per_letter * letters)
    return -float(np.logaddexp.reduce(chances))


def _rises(guesses: Sequence[_Heard]) -> bool:
    marked = [math.exp(heard.log_probability) for heard in guesses if heard.transcript.text.endswith("?")]
    return sum(marked) > _RISING * sum(math.exp(heard.log_probability) for heard in guesses)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
