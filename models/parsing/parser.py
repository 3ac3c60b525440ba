"""Text in, sentences with entities, phrases and frames out."""

from dataclasses import dataclass, field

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


class Parser:
    """A predicate-argument analyser. Without a lexicon it knows general Japanese only."""

    def __init__(self, lexicon: Lexicon | None = None, model: Model | None = None) -> None:
        self.lexicon = lexicon or Lexicon()
        self.model = model or load_model()

    def parse(self, text: str, context: Context | None = None) -> list[Sentence]:
        """Analyse a document, or the next part of the one that `context` has seen."""
        pieces, context = list(split_sentences(normalise(text))), context or Context()
        return [
            found for i in range(0, len(pieces), _BATCH) for found in self._analyse(pieces[i : i + _BATCH], context)
        ]

    def sentence(self, text: str) -> Sentence:
        """Analyse short, normalised text as one sentence."""
        return self._analyse([(0, text)], Context())[0]

    def words(self, text: str, cast: Cast) -> list[Word]:
        """The words of a sentence, with their entities."""
        return self._words([text], cast)[0]

    def phrases(self, text: str, words: list[Word]) -> list[Chunk]:
        """The phrases of a sentence, before any is attached."""
        return mark_predicates(chunk(text, words), self.lexicon, self.model)

    def _words(self, texts: list[str], cast: Cast) -> list[list[Word]]:
        tokens = [tag(text) for text in texts]
        segments = [segment(text, found, self.lexicon) for text, found in zip(texts, tokens, strict=True)]
        return [recognise(text, *found, self.lexicon, cast) for text, found in zip(texts, segments, strict=True)]

    def _analyse(self, pieces: list[tuple[int, str]], context: Context) -> list[Sentence]:
        words = self._words([text for _, text in pieces], context.cast)
        trees = [self.phrases(text, found) for (_, text), found in zip(pieces, words, strict=True)]
        for chunks in trees:
            attach(chunks, self.model.weights)
        return [
            self._finish(*piece, found, chunks, context)
            for piece, found, chunks in zip(pieces, words, trees, strict=True)
        ]

    def _finish(self, start: int, text: str, words: list[Word], chunks: list[Chunk], context: Context) -> Sentence:
        context.topics.note_tag(words)
        frames = build_frames(text, chunks, self.lexicon, context.topics)
        entities = tuple([word.entity for word in words if word.entity])
        phrases = tuple([Phrase(c.start, c.end, c.parent.index if c.parent else -1) for c in chunks])
        for phrase in chunks:
            phrase.parent = None  # With no cycles left, the garbage collector has nothing to do.
        return Sentence(text, start, tuple(words), entities, phrases, tuple(frames))
