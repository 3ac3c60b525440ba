"""From speech to the text of a question."""

from collections.abc import Mapping

from knowledge.domain.pack import Pack
from models.speech.records import Hint, Speech, UnheardError
from models.tokens import normalise


class Ear:
    def __init__(self, pack: Pack) -> None:
        self._teams = [team.name for team in pack.teams]

    def hear(self, speech: Speech, names: Mapping[str, float]) -> str:
        """Raises `UnheardError` if nothing can be made out."""
        if not (guesses := speech(Hint([*self._teams, *names]))):
            raise UnheardError("unclear")
        return normalise(guesses[0].text)
