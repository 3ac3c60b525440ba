"""The WordNet blend against plain word2vec: noun similarity, BLEU, and the paper's pictures and example.

`runs` holds what docs/training.md has you train: the folders chat-blend, chat-plain, paper-blend and paper-plain.
"""

import csv
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from benchmarks.talk_measures import bleu, bleu_counts, corpus_pairs, describe, interval
from models import int8
from models.talk.corpus import Pair, read_pairs
from models.talk.examples import UNKNOWN, Stance
from models.talk.generator import Context, Generator
from models.talk.network import ChatNetwork
from models.talk.search import beam_search
from models.talk.text import hear, read_words
from models.talk.weights import VECTORS_FILE, Weights
from models.tokens import normalise, tokenise
from models.vectors.table import VectorTable

ARMS = ("plain", "blend")
RARE = 5  # A noun phrase is rare if fewer training prompts than this hold it.
_SPORTS = "水泳 スイミング ダイビング 飛び込み バドミントン テニス 野球 ベースボール サッカー"
_FRUIT = "オリーブ さくらんぼ 桃 果実"


@torch.inference_mode()
def main(runs: Path, data: Path = Path("../shared"), pictures: Path | None = None, pairs: int = 1000) -> None:
    torch.set_num_threads(1)
    tables = {arm: VectorTable.load(runs / f"chat-{arm}" / VECTORS_FILE) for arm in ARMS}
    _similarity(tables, data)
    for arm, table in tables.items():
        print(f"nearest to オリーブ, {arm}:", *_nearest(table, "オリーブ"))
    if pictures:
        _draw(tables, pictures)
    test = corpus_pairs(data, "test")
    chosen = {"any input": test[:pairs], "rare noun": _with_rare_noun(test, data)[:pairs]}
    for preset in ("paper", "chat"):
        _compare(preset, runs, chosen)


def _similarity(tables: dict[str, VectorTable], data: Path) -> None:
    from scipy.stats import spearmanr

    with (data / "data/text/noun_similarity.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    people = np.array([float(row["mean(remove_extreme_annotator)"]) for row in rows])
    nouns = [(tokenise(normalise(row["word1"])), tokenise(normalise(row["word2"]))) for row in rows]
    plain, blend = (np.array([tables[arm].phrase(a) @ tables[arm].phrase(b) for a, b in nouns]) for arm in ARMS)

    def rho(cosines: np.ndarray, at: np.ndarray) -> float:
        return float(spearmanr(cosines[at], people[at]).statistic)

    for name, statistic in {
        "plain": lambda at: rho(plain, at),
        "blend": lambda at: rho(blend, at),
        "ratio": lambda at: rho(blend, at) / rho(plain, at),
    }.items():
        print("noun similarity, {}: {:.3f} ({:.3f} to {:.3f})".format(name, *interval(statistic, len(rows))))


def _nearest(table: VectorTable, word: str) -> list[str]:
    target = table.word(word)
    return sorted(table.index, key=lambda other: -float(table.word(other) @ target))[1:9]


def _with_rare_noun(pairs: Sequence[Pair], data: Path) -> list[Pair]:
    training = read_pairs([data / f"data/dialogue/{name}.train.jsonl.gz" for name in ("rpc", "mrmp")])
    counts = Counter(word.key for pair in training for word in hear(pair.prompt) if word.tokens)
    return [pair for pair in pairs if any(word.tokens and counts[word.key] < RARE for word in hear(pair.prompt))]


def _compare(preset: str, runs: Path, chosen: dict[str, list[Pair]]) -> None:
    models = {arm: _BareModel(runs / f"{preset}-{arm}") for arm in ARMS}
    for arm, model in models.items():
        print(f"{preset}, {arm}: オリーブ苦手なの? ->", *model.reply([Pair("", "オリーブ苦手なの?", "")]))
    for name, pairs in chosen.items():
        references, counts = [pair.reply for pair in pairs], {}
        for arm, model in models.items():
            replies = [reply for at in range(0, len(pairs), 16) for reply in model.reply(pairs[at : at + 16])]
            counts[arm] = bleu_counts(replies, references)
            print(f"{preset}, {len(pairs)} pairs, {name}, {arm}:", describe(replies, references))
        print("  BLEU-2 gain: {:+.1%} ({:+.1%} to {:+.1%})".format(*_gain(counts["plain"], counts["blend"])))


def _gain(plain: np.ndarray, blend: np.ndarray) -> tuple[float, float, float]:
    return interval(lambda at: bleu(blend[at], 2) / bleu(plain[at], 2) - 1, len(plain))


class _BareModel:
    """Beam 15 and the likeliest reply per word, with no rule, script or reranker to hide a difference."""

    def __init__(self, folder: Path) -> None:
        self._weights = Weights.load(folder)
        self._is_chat = isinstance(self._weights.network, ChatNetwork)
        if isinstance(self._weights.network, ChatNetwork) and int8.is_supported():
            self._weights.network.quantise()
        self._generator = Generator(self._weights)

    def reply(self, pairs: Sequence[Pair]) -> list[str]:
        lines = [hear(p.prompt) if self._is_chat else read_words(tokenise(p.prompt), fold=False) for p in pairs]
        contexts = [Context((), line) for line in lines]
        stances = torch.full((len(pairs),), Stance.REMARK)
        found = beam_search(
            self._weights.network, self._generator.encode(contexts), stances, torch.tensor([UNKNOWN]), width=15
        )
        best = {h.group: h.ids for h in sorted(found, key=lambda h: h.log_likelihood / (len(h.ids) + 1))}
        return [self._generator.spell(best.get(at, []), line)[0] for at, line in enumerate(lines)]


def _draw(tables: dict[str, VectorTable], folder: Path) -> None:
    """Figures 5 and 6. SVG keeps the labels as text, so no Japanese font is needed here."""
    import matplotlib.pyplot as plt

    words = _SPORTS.split() + _FRUIT.split()
    for arm, table in tables.items():
        vectors = np.stack([table.phrase(tokenise(word)) for word in words])
        left, spread, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
        points, shares = left[:, :2] * spread[:2], spread**2 / (spread**2).sum()
        figure, axes = plt.subplots(figsize=(6, 5), layout="constrained")
        axes.scatter(*points.T, s=12)
        for at, (word, point) in enumerate(zip(words, points, strict=True)):
            crowd = int((np.linalg.norm(points[:at] - point, axis=1) < 0.08).sum())
            axes.annotate(word, point, xytext=(5, -11 * crowd), textcoords="offset points", fontsize=9)
        axes.margins(0.2)
        title = "word2vec" if arm == "plain" else "word2vec blended with WordNet"
        axes.set(title=title, xlabel=f"PC1 ({shares[0]:.0%})", ylabel=f"PC2 ({shares[1]:.0%})")
        with (
            plt.rc_context({"svg.fonttype": "none", "svg.hashsalt": "gaiya"}),
            warnings.catch_warnings(action="ignore"),
        ):
            figure.savefig(folder / f"pca-{arm}.svg", metadata={"Date": None})
