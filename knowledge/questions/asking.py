"""Whether a message asks, and for what."""

import re
from collections.abc import Sequence

from knowledge.language.marks import Mark
from knowledge.language.numbers import SCORE
from knowledge.language.vocabulary import Vocabulary
from knowledge.questions.needs import asks_number
from knowledge.questions.records import Need
from models.tokens import tokenise

_GAPS = ("why", "who", "where", "when", "amount", "which", "manner", "what", "how")  # The first that is present wins.
_IS_IT_TRUE = "って(?:まじ|マジ|ほんと|ホント|本当|ほんま|ガチ)"
_QUESTION_END = re.compile(
    f"(?:[ただてるいなす]ん(?:や|の)?|[たるい]の|[たる]か|かな|かね|かい|って|{_IS_IT_TRUE}|は)[ー〜.。、 ]*$"
)
_PLAIN_PAST = re.compile(r"[っしんいけれめ][ただ][.。 ]*$")
_PAST = re.compile(r"[ただ](?:ん|の|っけ|か|[?。]|$)")
_ASKED_OF = re.compile(r".*[たるの](.{1,14}?)(?:の名前)?は[?。]*", re.S)
_RUMOUR = re.compile(f"{_IS_IT_TRUE}|らしい")
_WHOEVER = re.compile(r"[ただ](?:の|ん)(?:は|って)[?。]*$")  # 打ったのは？
_UNIT = re.compile(r"何([^\W\dぁ-ん]|%)")


def manner_of(text: str) -> set[str]:
    """Cues from the message's ending, since fans drop the question mark. 中野は and 阪神のスコア are bare."""
    body = text.rstrip("?!。、.ー ")
    is_bare = body.endswith(("は", "って", "も")) or not "ぁ" <= body[-1:] <= "ん"
    found = {"asks": _QUESTION_END.search(text), "plain": _PLAIN_PAST.search(text), "past": _PAST.search(text)}
    found["rumour"] = _RUMOUR.search(text)
    return {cue for cue, is_so in (found | {"bare": is_bare and not found["rumour"]}).items() if is_so}


def gap_of(
    text: str, marks: Sequence[Mark], cues: set[str], needs: Sequence[Need], vocabulary: Vocabulary
) -> tuple[str, tuple[str, ...]]:
    """What the question asks for and, if that is an amount, the terms that would give it, the best first."""
    concepts = [need.terms[0] for need in needs if need.terms[0] in vocabulary.concepts]
    if asked := [mark for mark in marks if asks_number(text, mark)]:
        counts = [term for term in asked[-1].terms if term[0] == "#"]
        people = [f"#{term[1:]}" for term in concepts if "#people" in counts and vocabulary.concepts[term].gap == "who"]
        return "amount", (*people, *counts)
    if "=score" in concepts and cues.isdisjoint(("who", "why", "when")) and not SCORE.search(text):
        return "amount", ("=score",)
    words = {mark.start for mark in marks if mark.terms == ("?what",) and mark.end > mark.start + 1}  # 何色
    counters = (found for found in _UNIT.finditer(text) if found.start() not in words)
    units = tuple(f"?unit:{found[1]}" for found in counters if not _is_verb(text[found.start(1) :]))
    wants_any_amount = any("?amount" in mark.terms and text[mark.start] not in "0123456789一二三" for mark in marks)
    is_amount = wants_any_amount or (bool(units) and cues.isdisjoint(("when", "which", "who")))
    stated = next((gap for gap in _GAPS if (is_amount if gap == "amount" else gap in cues)), "")
    stated = stated or _by_last_noun(text, cues, needs, vocabulary)
    gap = _settled(stated, _implied(needs, cues, vocabulary), cues)
    if gap != "amount":
        return gap, ()
    countable = (term for concept in reversed(concepts) for term in _countable(concept, vocabulary))
    if units and not wants_any_amount:
        return gap, units
    usual = (term for term, concept in vocabulary.concepts.items() if f"?unit:{concept.units}" in units)
    if "いくつ" in text and not needs:
        return gap, ("#age",)
    return gap, (*(f"#{term[1:]}" for term in [*countable] or usual), *units)


def _is_verb(text: str) -> bool:
    """何見てる and 何変えた count nothing."""
    return tokenise(text[:6])[0].pos == "動詞"


def _by_last_noun(text: str, cues: set[str], needs: Sequence[Need], vocabulary: Vocabulary) -> str:
    """殿堂入りした人物は？ asks who, and 球場の名前は？ which."""
    asked = _ASKED_OF.fullmatch(text)
    if asked and asked[1].endswith(vocabulary.cues["someone"]):
        return "who"
    if _WHOEVER.search(text) and any(vocabulary.is_a(need.terms[0], "=play") for need in needs):
        return "who"
    if "name_of" not in cues:
        return ""
    return "who" if _implied(needs, cues, vocabulary) == "who" else "which"


def _implied(needs: Sequence[Need], cues: set[str], vocabulary: Vocabulary) -> str:
    """先発は？ asks who, and 球数は？ how many. The last concept is the one asked about."""
    concepts = [need for need in needs if need.terms[0] in vocabulary.concepts]
    firm = [need for need in concepts if need.kind == "concept" and not vocabulary.is_a(need.terms[0], "=outcome")]
    gaps = [vocabulary.concepts[need.terms[0]].gap for need in firm[-1:] + [n for n in concepts if n.kind == "soft"]]
    return next((gap for gap in gaps if gap and (gap != "which" or ("other_side" in cues and not firm))), "")


def _settled(stated: str, implied: str, cues: set[str]) -> str:
    if (stated, implied) in (("what", "amount"), ("how", "amount"), ("which", "what"), ("where", "what")):
        return implied
    return stated or (implied if cues & {"bare", "request"} else "")


def _countable(concept: str, vocabulary: Vocabulary) -> list[str]:
    """The nearest concepts that have numbers: 年俸 is counted as money, and 打つ in hits and home runs."""
    counted = [term for term in vocabulary.lineage(concept) if vocabulary.concepts[term].counts]
    narrower = [term for term, other in vocabulary.concepts.items() if other.counts and vocabulary.is_a(term, concept)]
    return counted[:1] or narrower or [concept] * (vocabulary.concepts[concept].gap == "amount")
