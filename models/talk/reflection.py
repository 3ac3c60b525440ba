"""Saying a user's last clause back (自転車パンクした → 自転車パンクしたんですね), to open a question about it."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from models.talk import persona
from models.talk.lexicon import holds, is_listed
from models.talk.text import read_words
from models.tokens import Token

_NEGATIVES = {"ん": "ない", "へん": "ない", "んかっ": "なかっ", "へんかっ": "なかっ"}
_LONGEST = 22  # Characters.


class Reflection(NamedTuple):
    clause: str  # Ends in a plain form, which んですね can follow.
    tense: str  # "past", "wish" or "present"


def reflect(tokens: Sequence[Token], names: Set[str]) -> Reflection | None:
    """Return the last noun phrase with its predicate, if the line ends by plainly telling something."""
    end = len(tokens)
    while end and _is_flourish(tokens, end - 1):
        end -= 1
    is_about_others = holds(tokens, "second_persons") or any(
        persona.is_name(w.tokens, names) for w in read_words(tokens)
    )
    if not end or not _is_plain_form(tokens[end - 1]) or is_about_others:
        return None
    clause = _from_last_noun(tokens[:end])
    text = "".join(_NEGATIVES.get(t.surface, t.surface) if t.pos == "助動詞" else t.surface for t in clause)
    counted = any(token.subpos == "数詞" for token in tokens[max(end - len(clause) - 2, 0) : end])  # 9回裏に…
    if not clause or counted or len(text) > _LONGEST or "かもしれ" in text or not _may_repeat(clause):
        return None
    return Reflection(text, {"た": "past", "たい": "wish"}.get(clause[-1].lemma, "present"))


def _is_flourish(tokens: Sequence[Token], at: int) -> bool:
    token = tokens[at]
    if token.pos == "助動詞" and token.lemma in ("だ", "です", "や"):
        return at > 0 and tokens[at - 1].subpos == "準体助詞"  # The だ of んだ.
    forbids = token.surface == "な" and at > 0 and tokens[at - 1].pos == "動詞"
    return token.pos in ("助詞", "補助記号") and is_listed(token, "flourishes") and not forbids


def _is_plain_form(token: Token) -> bool:
    """Orders (行け) and invitations (行こう) differ from their lemma in the last sounds."""
    if token.pos == "助動詞":
        return is_listed(token, "plain_auxiliaries") and token.surface[-1] in "ただいるうん"
    is_invitation = token.surface[-2:] in ("おう", "こう", "ごう", "そう", "とう", "ぼう", "もう", "ろう", "よう")
    return token.pos in ("動詞", "形容詞") and token.surface[-1] == token.lemma[-1] and not is_invitation


def _from_last_noun(tokens: Sequence[Token]) -> Sequence[Token]:
    """From the last noun phrase that is not part of the verb, or nothing if a break comes first."""
    end = len(tokens)
    for word in reversed(read_words(tokens, fold=False)):
        start = end - (len(word.tokens) or 1)
        if tokens[start].pos == "補助記号" or tokens[start].lemma in ("です", "ます"):
            return ()
        is_verb = end < len(tokens) and tokens[end].lemma == "為る"
        follows_noun = start > 0 and (tokens[start - 1].pos == "名詞" or tokens[start - 1].surface in "がを")
        if word.tokens and not (is_verb and follows_noun):
            return tokens[start:]
        end = start
    return tokens if tokens[0].pos in ("動詞", "形容詞") else ()


def _may_repeat(clause: Sequence[Token]) -> bool:
    are_fit = all(persona.may_echo(word.tokens) for word in read_words(clause) if word.tokens)
    return are_fit and all(map(persona.is_sayable, clause)) and not holds(clause, "result_words")
