"""Which phrase each phrase depends on.

Japanese dependencies point right and do not cross, so, working from the end, a phrase's parent is the next phrase or
one of that phrase's ancestors. Grammar rules some of those out, and a log-linear model picks among the rest.
"""

from models.parsing import grammar
from models.parsing.chunks import Chunk
from models.parsing.features import Weights, sketch, way_features

MOST_CANDIDATES = 8
_CASES = frozenset({"が", "を", "に", "へ", "は", "には", "にも", "では", "でも", "で"})
_LISTING = frozenset({"", "と", "や", "とか", "か", "も"})


def attach(chunks: list[Chunk], weights: Weights) -> None:
    """Set every phrase's parent and children."""
    if len(chunks) < 2:
        return
    sketches = [sketch(phrase, len(chunks)) for phrase in chunks]
    pairs, ways = weights.scores(sketches)
    for phrase in reversed(chunks[:-1]):
        options = candidates(phrase, chunks)
        if len(options) > 1:
            pair, way = pairs[phrase.index], ways[phrase.index]
            scores = [
                pair[option.index] + way[a] + way[b] + way[c] + way[d] + way[e]
                for option, (a, b, c, d, e) in zip(options, way_features(phrase, options, sketches), strict=True)
            ]
            link(phrase, options[scores.index(max(scores))])
        else:
            link(phrase, options[0])


def link(phrase: Chunk, parent: Chunk) -> None:
    phrase.parent = parent
    parent.children = (phrase, *parent.children)
    parent.markers += (phrase.marker,)


def candidates(phrase: Chunk, chunks: list[Chunk]) -> list[Chunk]:
    """The parents that grammar allows, nearest first."""
    chain = [chunks[phrase.index + 1]]
    while (parent := chain[-1].parent) and len(chain) < MOST_CANDIDATES and not _bounds(chain[-1], phrase):
        chain.append(parent)
    if len(chain) == 1:
        return chain
    if phrase.kind == "noun" and not phrase.form and (settled := _settled(phrase, chunks[phrase.index - 1], chain)):
        return [settled]
    if phrase.adnominal or phrase.kind == "determiner":
        allowed = _nouns(phrase, chain)
    elif phrase.form or _needs_predicate(phrase, chain):
        allowed = [c for c in chain if c.form]
        allowed = [c for c in allowed if _has_room(c, phrase.marker) or _is_gapped(chain[0], c)] or allowed
    else:
        allowed = chain
    return [c for c in allowed if c.depth <= phrase.depth] or allowed or chain[:1]


def _bounds(predicate: Chunk, phrase: Chunk) -> bool:
    """Nothing reaches past the space in a headline, and an inning dates the first clause after it."""
    if not predicate.form or predicate.adnominal:
        return False
    return predicate.pause == " " or (
        phrase.head.detail == "inning" and predicate.form != "state" and not phrase.adnominal
    )


def _nouns(phrase: Chunk, chain: list[Chunk]) -> list[Chunk]:
    nouns = [c for c in chain if c.kind == "noun" or c.marker[:1] in ("の", "ん")]
    if phrase.marker == "の" and chain[0].adnominal and chain[0].form:  # 糸井の放った打球
        return [chain[0], *nouns]
    return nouns[:1] + [c for c in nouns[1:] if c.form != "noun"]


def _needs_predicate(phrase: Chunk, chain: list[Chunk]) -> bool:
    if phrase.marker == "から":
        return not any(c.marker.startswith(("まで", "にかけて")) for c in chain[:2])
    if phrase.marker == "も":
        return not any(c.marker == "も" and not c.form for c in chain[:2])
    return phrase.marker in _CASES or phrase.time or (not phrase.marker and phrase.head.detail in ("person", "team"))


def _has_room(predicate: Chunk, marker: str) -> bool:
    """A predicate has one subject and one object, and a relative clause has no topic."""
    if marker == "は" or marker == "のは":
        return not _is_relative(predicate) and not predicate.marker.startswith(("のは", "のが", "のを"))
    if marker != "が" and marker != "を":
        return True
    taken = predicate.markers
    if marker in taken or (marker == "が" and "の" in taken and predicate.form == "verb"):
        return False
    return predicate.form != "state" if marker == "を" else not _lends_subject(predicate, "を" in taken)


def _is_relative(predicate: Chunk) -> bool:
    noun = predicate.parent
    return (
        predicate.adnominal
        and not predicate.marker
        and noun is not None
        and not noun.time
        and noun.words[-1].surface not in grammar.CONTENT_NOUNS
    )


def _lends_subject(predicate: Chunk, has_object: bool) -> bool:
    """In 鳥谷が右中間を破る二塁打 the subject of 破る is the noun after it."""
    if predicate.parent is None or not _is_relative(predicate):
        return False
    detail = predicate.parent.words[-1].detail
    if detail == "person":
        return has_object and predicate.parent.marker in ("の", "を")
    return detail in ("play", "record") and (has_object or predicate.head.lemma == "成る")


def _is_gapped(phrase: Chunk, predicate: Chunk) -> bool:
    return (
        phrase.parent is predicate
        and phrase.pause == "、"
        and not (phrase.marker or phrase.form or phrase.time)
        and bool(phrase.actor)
    )


def _settled(phrase: Chunk, before: Chunk, chain: list[Chunk]) -> Chunk | None:
    """Attachments of nouns that news style makes certain, and that the treebanks seldom show."""
    following, marker = chain[0], phrase.marker
    if marker == "を" and following.marker == "に" and following.words[-1].surface in grammar.PIVOT_NOUNS:
        taken = chain[1].index == following.index + 1 and chain[1].valency.dative and chain[1].valency.transitive
        return None if taken else following
    if marker == "の" and phrase.actor and following.form == "verb" and following.adnominal:
        return following if following.valency.transitive else None
    if not marker and phrase.pause == "「" and following.kind == "noun" and not phrase.time:
        return following
    if not marker and not phrase.pause and following.form in ("verb", "noun") and not phrase.time:
        return following
    if not marker and phrase.pause == "、" and phrase.index and (predicate := _gapped_predicate(before, chain)):
        return predicate
    if marker in _LISTING and phrase.actor and (marker or phrase.pause == "、"):
        return _conjunct(phrase, chain)
    return None


def _gapped_predicate(before: Chunk, chain: list[Chunk]) -> Chunk | None:
    """In 七回は桐敷、八回は石井が抑えた the particle before the comma comes again after it."""
    echo = next((c for c in chain if not c.adnominal), None)
    if echo and before.marker in ("が", "は", "に") and echo.marker == before.marker and not echo.form:
        alike = (echo.actor, echo.time) == (before.actor, before.time) and (echo.actor or echo.time)
        return echo.parent if alike and echo.parent and echo.parent.index > echo.index + 1 else None
    return None


def _conjunct(phrase: Chunk, chain: list[Chunk]) -> Chunk | None:
    """The next name of the same kind in a list."""
    for candidate in chain:
        if candidate.actor == phrase.actor and not (candidate.adnominal and _parent_is(candidate, phrase.actor)):
            return candidate if phrase.marker != "も" or candidate.marker == "も" else None
        if not candidate.adnominal or candidate.form:
            break
    return None


def _parent_is(phrase: Chunk, actor: str) -> bool:
    return phrase.parent is not None and phrase.parent.actor == actor and phrase.head.detail != actor
