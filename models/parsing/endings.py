"""What a predicate's ending says: voice, negation, and whether it is reported as fact."""

from typing import NamedTuple

from models.parsing import grammar
from models.parsing.chunks import Chunk
from models.parsing.records import Voice

_NEGATIONS = frozenset({"ない", "ず", "無い", "へん", "まい"})
_WISHES = frozenset({"たい", "そう", "欲しい", "べし"})
_CONDITIONS = frozenset({"ば", "なら", "たら"})
_PLAIN = frozenset({"為る", "れる", "られる", "ます"})


class Ending(NamedTuple):
    voice: Voice
    negated: bool
    planned: bool


def read_ending(phrase: Chunk) -> Ending:
    """Voice, negation, and whether the event is only planned, hoped for or supposed."""
    lemmas = [word.lemma for word in phrase.tail]
    voice: Voice = "active"
    if "せる" in lemmas or "させる" in lemmas:
        voice = "causative"
    elif "れる" in lemmas or ("られる" in lemmas and not _is_potential(phrase, lemmas)):
        voice = "passive"
    last = phrase.words[-1]
    if "かも" in phrase.marker or "知れる" in lemmas:
        return Ending(voice, False, True)
    negations = sum(lemma in _NEGATIONS for lemma in lemmas) + (
        last is not phrase.head and last.surface in grammar.DENIALS
    )
    return Ending(
        voice, negations % 2 == 1, _is_planned(phrase, lemmas) or ("た" not in lemmas and _is_foreseen(phrase))
    )


def _is_potential(phrase: Chunk, lemmas: list[str]) -> bool:
    """流れを止められなかった is "could not", as is a bare 抑えられず."""
    if _NEGATIONS.isdisjoint(lemmas):
        return False
    marked = {(child.marker, bool(child.actor)) for child in phrase.children}
    suffered = phrase.adnominal or not marked.isdisjoint({("に", True), ("が", False), ("は", False)})
    return ("を", False) in marked or not suffered


def _is_planned(phrase: Chunk, lemmas: list[str]) -> bool:
    if phrase.form == "noun":
        return phrase.words[-1].surface in grammar.PLAN_NOUNS or phrase.marker in ("へ", "か")
    if not _WISHES.isdisjoint(lemmas) or phrase.marker in _CONDITIONS or ("成る" in lemmas and phrase.marker == "か"):
        return True
    inflected = next((word for word in reversed(phrase.tail) if word.form), phrase.head)
    return inflected.form in ("意志推量形", "仮定形", "命令形") and inflected.lemma != "た"


def _is_foreseen(phrase: Chunk) -> bool:
    """Whether the words around a predicate put it in the future: 先発する予定, 明日先発, 勝てば優勝."""
    if phrase.adnominal and phrase.parent and phrase.parent.words[-1].surface in grammar.PLAN_NOUNS:
        return True
    return any(_foretells(child, phrase) for child in phrase.children if child.time or child.marker == "ば")


def _foretells(child: Chunk, phrase: Chunk) -> bool:
    if child.marker == "ば":
        return phrase.form == "noun"
    if child.words[0].surface in grammar.FUTURE_NOUNS:
        return child.marker != "の"
    # 24日に先発する: a date with a verb in the plain present.
    present = phrase.form == "verb" and phrase.parent is None and (phrase.tail or phrase.words)[-1].form == "終止形"
    return (
        present
        and child.head.detail == "date"
        and child.marker != ""
        and all(word.lemma in _PLAIN for word in phrase.tail)
    )
