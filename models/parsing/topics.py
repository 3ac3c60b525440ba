"""Subjects carried from one sentence to the next."""

from collections.abc import Iterable

from msgspec.structs import replace

from models.parsing.arguments import Clause
from models.parsing.chunks import Chunk
from models.parsing.records import Argument, Word


class Topics:
    """The last person and the last team that were a subject."""

    def __init__(self) -> None:
        self._latest: dict[str, Argument] = {}  # The newer comes last.

    def note_tag(self, words: list[Word]) -> None:
        """A headline's tag (【広島】) is the subject of what follows."""
        if len(words) > 2 and words[0].surface == "【" and words[1].detail == "team":
            self._note("team", words[1].surface, words[1])

    def note_subjects(self, text: str, subjects: Iterable[Chunk | None]) -> None:
        for subject in subjects:
            if subject and subject.actor and subject.head.entity and not subject.depth:
                self._note(subject.actor, text[subject.start : subject.words[-1].end], subject.head)

    def _note(self, actor: str, text: str, head: Word) -> None:
        self._latest.pop(actor, None)
        self._latest[actor] = Argument("ガ", text, head.surface, 0, 0, head.entity, carried=True)

    def recall(self, clause: Clause) -> list[Argument]:
        """The subject of a clause that found none in its own sentence, in its case in the active voice."""
        phrase, passive = clause.phrase, clause.ending.voice == "passive"
        if clause.filler("ガ") or phrase.depth or not clause.valency.agentive or (passive and not clause.doer):
            return []
        newest = next(reversed(self._latest.values()), None)
        subject = self._latest.get(clause.doer) if clause.doer and not passive else newest
        if subject is None or any(slot.filler.head.surface == subject.head for slot in clause.slots):
            return []
        if clause.ending.voice == "active":
            return [subject]
        return [replace(subject, case="使役" if not passive else "カラ" if clause.filler("ヲ") else "ヲ")]
