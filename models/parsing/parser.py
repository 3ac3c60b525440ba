"""Text in, sentences with entities, phrases and frames out."""

from dataclasses import dataclass, field

from models.parsing.chunks import Chunk, chunk
from models.parsing.dependencies import attach
from models.parsing.entities import Cast, recognise
from models.parsing.frames import Topics, build_frames
from models.parsing.lexicon import Lexicon
from models.parsing.model import Model, load_model
from models.parsing.predicates import mark_predicates
from models.parsing.records import Phrase, Sentence, Word
from models.parsing.sentences import split_sentences
from models.parsing.words import segment
from models.tokens import normalise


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
        context = context or Context()
        return [self.sentence(piece, start, context) for start, piece in split_sentences(normalise(text))]

    def sentence(self, text: str, start: int = 0, context: Context | None = None) -> Sentence:
        """Analyse short, normalised text as one sentence."""
        context = context or Context()
        words, chunks = self.phrases(text, context.cast)
        attach(chunks, self.model.dependencies)
        frames = build_frames(text, chunks, self.lexicon, context.topics)
        entities = tuple([word.entity for word in words if word.entity])
        phrases = tuple([Phrase(c.start, c.end, c.parent.index if c.parent else -1) for c in chunks])
        return Sentence(text, start, tuple(words), entities, phrases, tuple(frames))

    def phrases(self, text: str, cast: Cast) -> tuple[list[Word], list[Chunk]]:
        """The words and phrases of a sentence, before any is attached."""
        words = self.words(text, cast)
        return words, mark_predicates(chunk(text, words), self.lexicon, self.model)

    def words(self, text: str, cast: Cast) -> list[Word]:
        """The words of a sentence, with their entities."""
        return recognise(text, *segment(text, self.lexicon), self.lexicon, cast)
