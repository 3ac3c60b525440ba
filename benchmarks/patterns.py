"""Table 1 of Yoshino and Kawahara on our labels, and how well the domain gate keeps other subjects out."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from benchmarks.parser_labels import BASEBALL, Labelled, label_sets, read_news
from knowledge.articles import Article
from knowledge.domain.analyser import Analyser
from knowledge.domain.learning import learn_scores, read
from knowledge.domain.measures import NaiveBayes, TfIdf, paper_models
from knowledge.domain.pack import Pack, load_pack
from knowledge.domain.patterns import LIGHT_VERBS, Counts, Pattern, patterns_of
from models.tokens import normalise

BACKGROUND = (
    "wikinews_soccer",
    "livedoor_soccer",
    "livedoor_othersports",
    "wikinews_economy",
    "wikinews_other",
    "livedoor_other",
)
Flags = NDArray[np.bool_]


def main(data: Path = Path("../shared")) -> None:
    """Learn from two thirds of the news, without the labelled sentences; the gate is tested on the other third."""
    pack = load_pack("npb")
    labels = [record for records in label_sets(data).values() for record in records]
    news = {name: read_news(data, name) for name in (*BASEBALL, *(f"{name}.jsonl.gz" for name in BACKGROUND))}
    learned = {name: [a for i, a in enumerate(articles) if i % 3] for name, articles in news.items()}
    ours = [_without(article, labels) for name in BASEBALL for article in learned.pop(name)]
    domain, background = (
        Counts.of(read(pack, ours)),
        Counts.of(read(pack, [a for rest in learned.values() for a in rest])),
    )
    _print_smoothing(domain, background)
    _print_table(pack, labels, domain, background)
    analyser = Analyser(pack, learn_scores(domain, background))
    print(f"\n{'Passed as baseball':32} article  headline")
    for name, articles in news.items():
        whole, title = np.mean(
            [(analyser.is_on_domain(f"{a.title}\n{a.body}"), analyser.is_on_domain(a.title)) for a in articles[::3]],
            axis=0,
        )
        print(f"{name:32} {whole:7.1%} {title:9.1%}")


def _without(article: Article, labels: list[Labelled]) -> Article:
    body = normalise(article.body)
    for record in labels:
        body = body.replace(normalise(record["text"]), "")
    return replace(article, body=body)


def _print_smoothing(domain: Counts, background: Counts) -> None:
    vocabulary = len(domain.predicates | background.predicates)
    tf_idf = TfIdf(domain.predicates, domain.predicate_documents, domain.documents, vocabulary)
    bayes = NaiveBayes(domain.predicates, background.predicates)
    print(f"{domain.documents} articles against {background.documents}")
    print(f"For predicates: α = {tf_idf.alpha:.3f}, β = {tf_idf.beta:.3f}, γ = {bayes.gamma:.2f}")


def _labelled_patterns(pack: Pack, labels: list[Labelled]) -> Iterator[tuple[Pattern, bool]]:
    """Each pattern that the parser finds in a labelled frame takes that frame's label."""
    analyser = Analyser(pack)
    for record in labels:
        important = {frame["predicate"]: frame["important"] for frame in record["frames"]}
        for frame in (frame for sentence in analyser.analyse(record["text"]) for frame in sentence.frames):
            if frame.predicate in important and frame.predicate not in LIGHT_VERBS:
                yield from ((pattern, important[frame.predicate]) for pattern in patterns_of(frame))


def _print_table(pack: Pack, labels: list[Labelled], domain: Counts, background: Counts) -> None:
    """As in the paper, a tenth of the labels is held out to choose each model's threshold."""
    held_out = list(_labelled_patterns(pack, labels[::10]))
    test = list(_labelled_patterns(pack, [record for i, record in enumerate(labels) if i % 10]))
    held_truth, truth = (np.array([important for _, important in pairs]) for pairs in (held_out, test))
    print(f"\n{len(test)} patterns, {truth.sum()} important; {len(held_out)} held out")
    print(f"{'Model':10}{'Learned from':34} precision  recall      F  side F")
    _print_row("Baseline", "-", np.ones_like(truth), truth)
    for (model, source), score in paper_models(domain, background).items():
        held_scores, scores = (np.array([score(pattern) for pattern, _ in pairs]) for pairs in (held_out, test))
        threshold = max(np.unique(held_scores), key=lambda t: _quality(held_scores >= t, held_truth)[2])
        _print_row(model, source, scores >= threshold, truth)


def _quality(chosen: Flags, truth: Flags) -> tuple[float, float, float]:
    hits = (chosen & truth).sum()
    return hits / max(chosen.sum(), 1), hits / truth.sum(), 2 * hits / (chosen.sum() + truth.sum())


def _print_row(model: str, source: str, chosen: Flags, truth: Flags) -> None:
    precision, recall, f = _quality(chosen, truth)
    print(f"{model:10}{source:34} {precision:9.3f} {recall:7.3f} {f:6.3f} {_quality(~chosen, ~truth)[2]:7.3f}")
