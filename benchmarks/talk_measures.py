"""What the small-talk benchmarks share: BLEU, variety, bootstrap intervals and the data sets."""

import csv
import random
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.talk.corpus import Pair, read_pairs
from models.tokens import normalise, tokenise

DATA = Path(__file__).parent / "data"


def corpus_pairs(data: Path, split: str) -> list[Pair]:
    """All pairs of a RealPersonaChat split, in a fixed random order."""
    pairs = read_pairs([data / f"data/dialogue/rpc.{split}.jsonl.gz"])
    random.Random(0).shuffle(pairs)
    return pairs


def read_table(name: str) -> list[dict[str, str]]:
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def surfaces(text: str) -> list[str]:
    return [token.surface for token in tokenise(normalise(text))]


def bleu_counts(replies: Sequence[str], references: Sequence[str]) -> NDArray[np.int64]:
    """One row a pair: both lengths, then matched and total 1-grams and 2-grams. Rows can be resampled and summed."""
    from sacrebleu import BLEU

    metric, rows = BLEU(max_ngram_order=2, tokenize="none", effective_order=True), []
    for reply, reference in zip(replies, references, strict=True):
        score = metric.sentence_score(" ".join(surfaces(reply)), [" ".join(surfaces(reference))])
        rows.append([score.sys_len, score.ref_len, *score.counts, *score.totals])
    return np.array(rows)


def bleu(counts: NDArray[np.int64], order: int) -> float:
    from sacrebleu import BLEU

    length, reference, *rest = counts.sum(axis=0).tolist()
    return (
        float(BLEU.compute_bleu(rest[:order], rest[2 : 2 + order], length, reference, max_ngram_order=order).score)
        / 100
    )


def distinct_2(replies: Sequence[str]) -> float:
    bigrams = [pair for words in map(surfaces, replies) for pair in zip(words, words[1:], strict=False)]  # noqa: RUF007
    return len(set(bigrams)) / len(bigrams)


def describe(replies: Sequence[str], references: Sequence[str]) -> str:
    """BLEU is never given without variety: one constant sentence scores well on it."""
    counts, [(_, commonest)] = bleu_counts(replies, references), Counter(replies).most_common(1)
    variety = f"distinct-2 {distinct_2(replies):.3f}  commonest reply {commonest / len(replies):.1%}"
    return f"BLEU-1 {bleu(counts, 1):.3f}  BLEU-2 {bleu(counts, 2):.4f}  {variety}"


def interval(statistic: Callable[[NDArray[np.int64]], float], size: int) -> tuple[float, float, float]:
    """A statistic of `size` items' indices, with its 95% interval from 1,000 resamples."""
    resampled = [statistic(indices) for indices in np.random.default_rng(0).integers(size, size=(1000, size))]
    low, high = np.percentile(resampled, [2.5, 97.5])
    return statistic(np.arange(size)), float(low), float(high)
