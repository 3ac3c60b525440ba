"""Subjects carried from one sentence to the next."""

from collections.abc import Iterable

from msgspec.structs import replace

from models.parsing.arguments import TOPICS, Clause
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
            if subject is None or not subject.actor or subject.depth or not _is_in_focus(subject):
                continue
            if subject.head.entity:
                self._note(subject.actor, text[subject.start : subject.words[-1].end], subject.head)
            elif subject.actor in self._latest:  # 打線 or 左腕 brings the last team or player back to mind.
                self._latest[subject.actor] = self._latest.pop(subject.actor)

    def _note(self, actor: str, text: str, head: Word) -> None:
        self._latest.pop(actor, None)
        self._latest[actor] = Argument("ガ", text, head.surface, 0, 0, head.entity, carried=True)

    def recall(self, clause: Clause) -> list[Argument]:
        """The subject of a clause that found none in its own sentence, in its case in the active voice."""
        phrase, passive = clause.phrase, clause.ending.voice == "passive"
        if clause.filler("ガ") or phrase.depth or not clause.valency.agentive or (passive and not clause.doer):
            return []
        if phrase.form == "noun" and not (phrase.children or clause.doer):  # A lone noun is a heading.
            return []
        newest = next(reversed(self._latest.values()), None)
        subject = self._latest.get(clause.doer) if clause.doer and not passive else newest
        if subject is None or any(slot.filler.head.surface == subject.head for slot in clause.slots):
            return []
        if clause.ending.voice == "active":
            return [subject]
        return [replace(subject, case="使役" if not passive else "カラ" if clause.filler("ヲ") else "ヲ")]


def _is_in_focus(subject: Chunk) -> bool:
    """In 8勝を挙げた北山に並んだ, 北山 is the subject of a clause but not what the text is about."""
    return subject.marker == "が" or subject.marker in TOPICS or subject.form is not None
