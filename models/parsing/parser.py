"""Text in, sentences with entities, phrases and frames out."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from models.parsing.chunks import Chunk, chunk
from models.parsing.dependencies import attach
from models.parsing.entities import Cast, recognise
from models.parsing.frames import build_frames
from models.parsing.lexicon import Lexicon
from models.parsing.model import Model, load_model
from models.parsing.predicates import mark_predicates
from models.parsing.records import Phrase, Sentence, Word
from models.parsing.sentences import split_sentences
from models.parsing.topics import Topics
from models.parsing.words import segment, tag
from models.tokens import normalise

# Sentences go through each stage together, which keeps the stage in the processor's cache.
_BATCH = 32


@dataclass(slots=True)
class Context:
    """What earlier sentences of the same document tell later ones."""

    cast: Cast = field(default_factory=Cast)
    topics: Topics = field(default_factory=Topics)


class _Piece(NamedTuple):
    text: str
    start: int
    context: Context


class Parser:
    """A predicate-argument analyser. Without a lexicon it knows general Japanese only."""

    def __init__(self, lexicon: Lexicon | None = None, model: Model | None = None) -> None:
        self.lexicon = lexicon or Lexicon()
        self.model = model or load_model()

    def parse(self, texts: Iterable[tuple[str, Context]]) -> list[list[Sentence]]:
        """The sentences of each text. Texts that share a context are parts of one document."""
        split = [
            [_Piece(s, start, context) for start, s in split_sentences(normalise(text))] for text, context in texts
        ]
        pieces = [piece for text in split for piece in text]
        found = (sentence for i in range(0, len(pieces), _BATCH) for sentence in self._analyse(pieces[i : i + _BATCH]))
        return [list(islice(found, len(text))) for text in split]

    def sentence(self, text: str) -> Sentence:
        """Analyse short, normalised text as one sentence."""
        return self._analyse([_Piece(text, 0, Context())])[0]

    def words(self, text: str) -> list[Word]:
        """The words of one sentence, with their entities."""
        return self._words([_Piece(text, 0, Context())])[0]

    def phrases(self, text: str, words: list[Word]) -> list[Chunk]:
        """The phrases of a sentence, before any is attached."""
        return mark_predicates(chunk(text, words), self.lexicon, self.model)

    def _words(self, pieces: list[_Piece]) -> list[list[Word]]:
        lexicon, tokens = self.lexicon, [tag(piece.text) for piece in pieces]
        joined = [segment(piece.text, found, lexicon) for piece, found in zip(pieces, tokens, strict=True)]
        return [recognise(p.text, *found, lexicon, p.context.cast) for p, found in zip(pieces, joined, strict=True)]

    def _analyse(self, pieces: list[_Piece]) -> list[Sentence]:
        words = self._words(pieces)
        trees = [self.phrases(piece.text, found) for piece, found in zip(pieces, words, strict=True)]
        for chunks in trees:
            attach(chunks, self.model.weights)
        return list(map(self._finish, pieces, words, trees))

    def _finish(self, piece: _Piece, words: list[Word], chunks: list[Chunk]) -> Sentence:
        piece.context.topics.note_tag(words)
        frames = build_frames(piece.text, chunks, self.lexicon, piece.context.topics)
        entities = tuple([word.entity for word in words if word.entity])
        phrases = tuple([Phrase(c.start, c.end, c.parent.index if c.parent else -1) for c in chunks])
        for phrase in chunks:
            phrase.parent = None  # With no cycles left, the garbage collector has nothing to do.
        return Sentence(piece.text, piece.start, tuple(words), entities, phrases, tuple(frames))
