"""From sentences to word2vec, and from word2vec and WordNet to a table."""

import random
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gensim.models import KeyedVectors, Word2Vec
from gensim.models.callbacks import CallbackAny2Vec

from models.errors import ModelError
from models.tokens import normalise, tokenise
from models.vectors.blend import Blend, Taxonomy, Vector
from models.vectors.table import VectorTable, unit
from models.vectors.words import key_of

DIMENSIONS = 256
MIN_COUNT = 5


class _EachEpoch(CallbackAny2Vec):  # type: ignore[misc]
    def __init__(self, advance: Callable[[], None]) -> None:
        self._advance = advance

    def on_epoch_end(self, model: Any) -> None:
        self._advance()


def train_word2vec(
    sentences: Iterable[str], out: Path, *, epochs: int, seed: int, threads: int, advance: Callable[[], None]
) -> None:
    """Train skip-gram vectors as in section 5.1, and write them in word2vec's binary format."""
    lines = [" ".join(key_of(t) for t in tokenise(normalise(s)) if t.surface.strip()) for s in sentences]
    random.Random(seed).shuffle(lines)  # Or else the last corpus would have the last word in every epoch.
    model = Word2Vec(vector_size=DIMENSIONS, sg=1, min_count=MIN_COUNT, sample=1e-4, workers=threads, seed=seed)
    with TemporaryDirectory() as folder:
        corpus = Path(folder, "sentences.txt")
        corpus.write_text("\n".join(lines) + "\n", "utf-8")
        model.build_vocab(corpus_file=str(corpus))
        if len(model.wv) < 2:
            raise ModelError(f"Too little text for word2vec: a word must occur {MIN_COUNT} times to get a vector.")
        words = model.corpus_total_words
        model.train(corpus_file=str(corpus), total_words=words, epochs=epochs, callbacks=[_EachEpoch(advance)])
    model.wv.save_word2vec_format(str(out), binary=True)


def read_word2vec(path: Path) -> dict[str, Vector]:
    """Return centred unit vectors. Skip-gram vectors share a large mean, which averaging would only strengthen."""
    try:
        keyed = KeyedVectors.load_word2vec_format(str(path.resolve()), binary=True)
    except (ValueError, EOFError):
        raise ModelError(f"{path} is not in word2vec's binary format; `gaiya train vectors` makes it.") from None
    return dict(zip(keyed.index_to_key, unit(keyed.vectors - keyed.vectors.mean(axis=0)), strict=True))


def blend_table(vectors: Mapping[str, Vector], taxonomy: Taxonomy, *, ratio: float, depth: int) -> VectorTable:
    """Give every WordNet noun its blend, whether or not word2vec has it. Other words keep their own vectors."""
    spelled, nouns = dict(vectors), []
    for word in taxonomy.synsets:
        tokens = tokenise(word)
        key = "".join(map(key_of, tokens))
        if key in vectors:
            spelled.setdefault(word, vectors[key])  # WordNet's リンゴ is word2vec's 林檎.
        if word not in vectors or tokens[-1].pos == "名詞" or len(tokens) > 1:  # WordNet's は is no particle.
            nouns.append(word)
    blend = Blend(spelled, taxonomy, ratio=ratio, depth=depth)
    return VectorTable.compile({**vectors, **{w: v for w in nouns if (v := blend.word(w)) is not None}})
