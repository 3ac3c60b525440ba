"""From speech to the text of a question: hint Whisper, mend each of its guesses, and take the likeliest."""

import math

from knowledge.domain.pack import Pack
from knowledge.hearing.expectation import Expected
from knowledge.hearing.mending import Mender
from knowledge.hearing.phrasebook import Phrasebook
from models.speech.records import Guess, Hint, Speech, UnheardError
from models.tokens import normalise

_HINTED_PEOPLE = 20  # More cost time, and draw Whisper to names that nobody said.
_LEAST_CONFIDENCE = -1.0  # Whisper's own threshold, on the mean log probability of a token.
_FULL_STOPS = "。、.!?… "


class Ear:
    def __init__(self, pack: Pack) -> None:
        self._teams = [team.name for team in pack.teams]
        self._phrasebook = Phrasebook(pack)

    def hear(self, speech: Speech, expected: Expected) -> str:
        """Raises `UnheardError` if nothing can be made out."""
        return self.choose(speech(self.hint(expected)), expected)

    def hint(self, expected: Expected) -> Hint:
        return Hint([*self._teams, *[*expected.people][:_HINTED_PEOPLE]], self._phrasebook.examples)

    def choose(self, guesses: list[Guess], expected: Expected) -> str:
        if not guesses or guesses[0].confidence < _LEAST_CONFIDENCE or not self._has_words(guesses[0]):
            raise UnheardError("unclear")
        mender = Mender(self._phrasebook, expected, sum(math.exp(guess.log_probability) for guess in guesses))
        mended = [(mender.mend(normalise(guess.text)), guess) for guess in guesses if self._has_words(guess)]
        best, _ = min(mended, key=lambda pair: pair[0].cost - pair[1].log_probability)
        # Whisper often misses the rise in pitch that is all that makes 勝った a question.
        asks = best.asks or any(normalise(guess.text).endswith("?") for guess in guesses)
        return best.text.rstrip(_FULL_STOPS) + ("?" if asks else "")

    def _has_words(self, guess: Guess) -> bool:
        is_invented = any(phrase in guess.text for phrase in self._phrasebook.inventions)
        return any(map(str.isalnum, guess.text)) and not is_invented
