"""Building a pack from a domain's articles and other articles, with no labels."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from knowledge.articles import Article
from knowledge.domain import discovery
from knowledge.domain.analyser import Analyser
from knowledge.domain.gate import learn_gate
from knowledge.domain.importance import Scores, Table
from knowledge.domain.measures import NaiveBayes, class_sums, geometric_mean
from knowledge.domain.pack import LEARNED, WRITTEN, Pack, extend
from knowledge.domain.patterns import LIGHT_VERBS, Counts
from knowledge.domain.synonyms import Thesaurus, learn_senses
from knowledge.errors import GaiyaError
from models.parsing.records import Sentence

log = logging.getLogger(__name__)

FEWEST_ARTICLES = 10
PATTERNS_KEPT = 2000


def learn_pack(
    folder: Path,
    articles: Sequence[Article],
    background: Sequence[Article],
    *,
    feeds: Sequence[str] = (),
    thesaurus: Thesaurus | None = None,
) -> None:
    """Write the folder's learned files. Its pack.toml, if it has one, is used and left as it is."""
    if min(len(articles), len(background)) < FEWEST_ARTICLES:
        raise GaiyaError(
            f"Learning needs at least {FEWEST_ARTICLES} articles of the domain and as many of other subjects; "
            f"got {len(articles)} and {len(background)}."
        )
    written = _written_pack(folder, feeds)
    # A pack that lists its teams knows its names better than counting can.
    learned = {} if written.teams else _discover(written, articles, background)
    pack = _with(written, learned)
    log.info("Counting patterns")
    domain, others = Counts.of(read(pack, articles)), Counts.of(read(pack, background))
    scores = learn_scores(domain, others)
    learned["senses"] = learn_senses(domain, thesaurus) if thesaurus else {}
    _save(folder, written, learned, scores)


def _written_pack(folder: Path, feeds: Sequence[str]) -> Pack:
    pack = Pack(folder.resolve().name, folder, tuple(feeds))
    for name in WRITTEN:
        pack = extend(pack, folder / name) if (folder / name).exists() else pack
    return pack


def _with(written: Pack, learned: dict[str, Any]) -> Pack:
    return replace(written, **learned | {"words": learned.get("words", {}) | written.words})


def _discover(written: Pack, articles: Sequence[Article], background: Sequence[Article]) -> dict[str, Any]:
    """Teams come first, since a player's team and a verb's usual subject are read off them."""
    log.info("Looking for names")
    texts = list(read(written, articles))
    typical = NaiveBayes(Counts.of(texts).term_documents, Counts.of(read(written, background)).term_documents)
    learned: dict[str, Any] = {"teams": discovery.find_teams(texts), "words": discovery.find_words(texts, typical)}
    learned["quantities"] = discovery.find_quantities(texts, typical)
    texts = list(read(_with(written, learned), articles))
    return learned | {"players": discovery.find_players(texts, typical), "subjects": discovery.find_subjects(texts)}


def read(pack: Pack, articles: Sequence[Article]) -> Iterator[list[Sentence]]:
    """Each article's sentences, read without the scores that are about to be replaced."""
    analyser = Analyser(pack, Scores())
    for article in articles:
        title, body = analyser.article(article.title, article.body)
        yield title + body


def learn_scores(domain: Counts, background: Counts) -> Scores:
    if not (domain.patterns and background.patterns):
        raise GaiyaError("The articles hold no Japanese sentences to learn from.")
    predicates = NaiveBayes(domain.predicates, background.predicates)
    arguments = NaiveBayes(domain.arguments, background.arguments)
    terms = NaiveBayes(domain.term_documents, background.term_documents)
    typical = Counter(
        {p: n for p, n in domain.patterns.items() if p.predicate not in LIGHT_VERBS and predicates(p.predicate) > 0.5}
    )
    sums = class_sums(typical, geometric_mean(predicates, arguments))
    patterns = [
        (*best, round(sums[best], 2)) for best in sorted(sums, key=sums.__getitem__, reverse=True)[:PATTERNS_KEPT]
    ]
    return Scores(
        _table(predicates), _table(arguments), _table(terms), learn_gate(domain.openings, background.openings), patterns
    )


def _table(model: NaiveBayes[str]) -> Table:
    """Words seen once or twice say little, and would double the file."""
    common = (word for word, count in model.overall.items() if count > 2 or model.domain[word] > 1)
    return Table(round(model.x, 4), {word: min(max(round(model(word), 3), 0.001), 0.999) for word in common})


def _save(folder: Path, written: Pack, learned: dict[str, Any], scores: Scores) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    scores.save(folder)
    notice = b"# Written by `gaiya domain learn`, which replaces it. Put corrections in pack.toml.\n\n"
    (folder / LEARNED).write_bytes(notice + msgspec.toml.encode(learned))
    if not (folder / "pack.toml").exists():
        (folder / "pack.toml").write_bytes(msgspec.toml.encode({"name": written.name, "feeds": written.feeds}))
