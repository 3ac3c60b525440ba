"""Which phrases are predicates, verbless ones included."""

import re
from itertools import zip_longest

from models.parsing import grammar
from models.parsing.chunks import Chunk, describe
from models.parsing.lexicon import Lexicon
from models.parsing.model import Model
from models.parsing.records import Word
from models.parsing.valency import Valency

_COUNT = re.compile(r"^[\d,.〇一二三四五六七八九十百何]+|目$")
_COPULAS = frozenset({"だ", "です", "や", "じゃ"})
_CLAUSE_CASES = frozenset({"を", "に", "が", "で", "へ", "から", "と", "は", "も", "にも", "には"})


def mark_predicates(chunks: list[Chunk], lexicon: Lexicon, model: Model) -> list[Chunk]:
    """Set each predicate's `form` and `valency`, and part it from arguments written into it (2点追加, 阪神先制)."""
    marked: list[Chunk] = []
    for phrase, after in zip_longest(chunks, chunks[1:]):
        if phrase.kind == "noun":
            _mark_noun(phrase, marked[-1] if marked else None, after, lexicon)
        elif phrase.kind == "verb" or phrase.kind == "adjective":
            _mark_inflected(phrase, last=after is None)
        if phrase.form == "verb" or phrase.form == "noun":
            phrase.valency = _valency(phrase, lexicon, model)
            if len(phrase.words) > 1 and phrase.head.pos != "動詞":
                marked += _detach(phrase)
        marked.append(phrase)
    for index, phrase in enumerate(marked):
        phrase.index = index
    return marked


def _valency(phrase: Chunk, lexicon: Lexicon, model: Model) -> Valency:
    lemma = phrase.head.lemma
    transitive, dative, agentive, _ = model.valency(lemma)
    subject = lexicon.subjects.get(predicate_name(phrase), "")
    agentive = (agentive or bool(subject)) and lemma not in grammar.EITHER_VERBS
    return Valency(
        transitive and phrase.head.detail != "record", dative or lemma in grammar.GIVING_VERBS, agentive, subject
    )


def _mark_inflected(phrase: Chunk, *, last: bool) -> None:
    final = (phrase.tail or phrase.words)[-1]
    if phrase.kind == "verb":
        phrase.form = "verb"
    elif phrase.head.pos != "形容詞" and phrase.marker in ("が", "を", "は", "の", "も"):
        phrase.kind = "noun"
        describe(phrase)
    elif last or phrase.pause or (final.form != "連用形" and final.surface != "に"):
        phrase.form = "state"
    else:
        phrase.kind = "adverb"
    plain = final.form in ("連体形", "終止形") and not phrase.marker
    phrase.adnominal = not last and phrase.pause != "。" and (plain or _links_nouns(phrase.marker))


def _links_nouns(marker: str) -> bool:
    return (len(marker) > 1 and marker.endswith("の")) or grammar.COMPOUND_PARTICLES.get(marker) == "ノ"


def _mark_noun(phrase: Chunk, before: Chunk | None, after: Chunk | None, lexicon: Lexicon) -> None:
    closing = after is None or phrase.pause == "。"
    copula = bool(phrase.tail) and _has_copula(phrase.tail)
    event = event_word(phrase, lexicon)
    if event and copula and event.detail not in ("play", "record") and event.surface not in lexicon.subjects:
        event = None if event is phrase.words[-1] else event
    if event is None and _is_verb_stem(phrase, before):
        event = phrase.head
    if event and (closing or copula or _ends_clause(phrase, event, before, after)):
        phrase.form, phrase.head, phrase.actor, phrase.time = "noun", event, "", False
    elif closing or copula:
        phrase.form = "state"
    if copula and not closing:
        phrase.adnominal = phrase.tail[-1].form in ("連体形", "終止形") and not phrase.pause
    elif not closing:
        phrase.adnominal = phrase.marker == "の" or _links_nouns(phrase.marker)


def _is_verb_stem(phrase: Chunk, before: Chunk | None) -> bool:
    """MeCab takes 押し出し in 前面に押し出し、 for a noun, but a noun governs no を or に."""
    stem = (
        phrase.pause == "、"
        and not phrase.tail
        and phrase.head.surface[-1] in "いきしちみりけせめれえげ"
        and not phrase.time
    )
    return stem and before is not None and before.marker in ("を", "に") and phrase.head.detail in ("一般", "term")


def _has_copula(tail: list[Word]) -> bool:
    if tail[0].surface == "で":
        return any(word.lemma in ("有る", "無い") for word in tail)
    return tail[0].surface == "やっ" or (
        tail[0].pos == "助動詞" and tail[0].lemma in _COPULAS and tail[0].surface != "に"
    )


def event_word(phrase: Chunk, lexicon: Lexicon) -> Word | None:
    """The noun by which a phrase names an event: 先発 in 先発予定."""
    word = phrase.words[-1]
    if len(phrase.words) > 1 and (
        word.surface in grammar.PLAN_NOUNS or word.surface in grammar.DENIALS or word.surface == "中"
    ):
        word = phrase.words[-2] if _is_event(phrase.words[-2], lexicon) else word
    return word if _is_event(word, lexicon) and word.surface not in grammar.SCENE_NOUNS else None


def _is_event(word: Word, lexicon: Lexicon) -> bool:
    if word.detail in ("play", "record") or word.surface in lexicon.subjects:
        return True
    return is_verbal(word) and word.surface not in grammar.PLAN_NOUNS and word.detail != "title"


def is_verbal(word: Word) -> bool:
    """Whether the noun can take する."""
    return word.subpos == "サ変" or word.detail.startswith("サ変")


def _ends_clause(phrase: Chunk, event: Word, before: Chunk | None, after: Chunk | None) -> bool:
    """巨人に移籍、 and 一発で先制も end clauses, while 本塁打、二塁打を lists things."""
    if phrase.pause == " " and phrase.marker in ("", "へ", "も", "か"):
        return True
    if before is None or after is None:
        return False
    if phrase.marker == "も":
        before_verb = after.kind == "verb" and not phrase.pause
        return before.marker in ("を", "に", "が") or (
            before.marker in ("", "で") and not before.adnominal and not before_verb
        )
    if phrase.marker or phrase.pause != "、" or after.words[0].detail == event.detail == "record":
        return False
    if before.adnominal:
        return (
            before.head.detail != "person" and after.head.detail != event.detail and event.detail in ("play", "record")
        )
    return before.marker in _CLAUSE_CASES or before.form is not None or after.head.detail != event.detail


def _detach(phrase: Chunk) -> list[Chunk]:
    """The leading words of a noun predicate, as phrases of their own."""
    at = phrase.words.index(phrase.head)
    while at and (phrase.words[at - 1].pos == "接頭辞" or phrase.words[at - 1].surface == "初"):
        at -= 1
    leading, phrase.words = phrase.words[:at], phrase.words[at:]
    actors = [i + 1 for i, word in enumerate(leading) if word.detail in ("person", "team", "title", "group")]
    cut = actors[-1] if actors else 0
    parts = [Chunk(words, words[-1], "noun", depth=phrase.depth) for words in (leading[:cut], leading[cut:]) if words]
    for part in parts:
        describe(part)
    return parts


def predicate_name(phrase: Chunk) -> str:
    """The dictionary form: 放つ, 投げ切る, 好投, and 連敗 for 4連敗."""
    head = phrase.head
    if head.pos == "動詞" and len(phrase.words) > 1:
        return "".join(word.surface for word in phrase.words[:-1] if word.pos == "動詞") + head.base
    return event_name(head)


def event_name(word: Word) -> str:
    return _COUNT.sub("", word.base) or word.base if word.detail == "record" else word.base
