"""Saying a user's last clause back (宝くじを買いました → 宝くじを買ったんですね), to open a question about it."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from models.talk import persona
from models.talk.lexicon import holds, is_listed
from models.talk.text import read_words
from models.tokens import Token

_LONGEST = 24  # Characters.
_NEGATIVES = {"ん": "ない", "へん": "ない", "んかっ": "なかっ", "へんかっ": "なかっ"}
_PAST = {
    "う": "った",
    "つ": "った",
    "る": "った",
    "く": "いた",
    "ぐ": "いだ",
    "す": "した",
}  # Of godan verbs; else んだ.
_NEGATIVE_STEM = dict(zip("うくぐすつぬぶむる", "わかがさたなばまら", strict=True))


class Reflection(NamedTuple):
    clause: str  # Ends in a plain form, which んですね can follow.
    tense: str  # "past", "wish", "negative" or "present"


def reflect(tokens: Sequence[Token], names: Set[str]) -> Reflection | None:
    """Return the predicate and nouns of the last sentence that simply tells something, if it is about nobody real."""
    is_named = any(persona.is_name(word.tokens, names) for word in read_words(tokens))
    if is_named or persona.is_group(tokens) or holds(tokens, "second_persons"):
        return None
    ends = [at + 1 for at, token in enumerate(tokens[:-1]) if token.surface in ("。", "!")] + [len(tokens)]
    return next(filter(None, (_reflect(tokens[:end]) for end in reversed(ends))), None)


def _reflect(tokens: Sequence[Token]) -> Reflection | None:
    end = len(tokens)
    while end and _is_flourish(tokens, end - 1):
        end -= 1
    tail = "".join(token.surface for token in tokens[end:])
    if "ね" in tail and not tail.startswith(("ん", "なん", "ねん")):
        return None  # With a bare ね the user seeks agreement, and tells no news.
    head, ending = _plain_ending(tokens[:end])
    clause = _clause(tokens[: head + 1]) if ending else ()
    text = "".join(map(_spell, clause[:-1])) + ending
    if not clause or "かもしれ" in text or not _may_repeat(clause):
        return None
    if clause[-1].lemma == "たい" and text.endswith("たい"):
        return Reflection(text, "wish")
    tenses = {"ない": "negative", "た": "past", "だ": "past"}
    return Reflection(text, next((tense for sound, tense in tenses.items() if text.endswith(sound)), "present"))


def _is_flourish(tokens: Sequence[Token], at: int) -> bool:
    token, before = tokens[at], tokens[at - 1]
    if token.pos == "助動詞":  # The だ of んだ or 好きなんだ, and the です of 寒いです.
        is_copula = token.lemma in ("だ", "です", "や") and not token.surface.endswith(("う", "ょ", "ろ"))
        return is_copula and (before.pos != "名詞" or is_listed(before, "adjectival_nouns"))
    forbids = token.surface == "な" and before.pos == "動詞"
    return token.pos in ("助詞", "補助記号") and is_listed(token, "flourishes") and not forbids


def _plain_ending(tokens: Sequence[Token]) -> tuple[int, str]:
    """Return the place of the last word to keep and its plain form, which is empty if it has none."""
    surfaces = [token.surface for token in tokens]
    for polite in (["ます"], ["まし", "た"], ["ませ", "ん"], ["でし", "た"]):
        if surfaces[-len(polite) :] == polite and (head := len(tokens) - len(polite) - 1) >= 0:
            return head, surfaces[head] + "だった" if polite[0] == "でし" else _conjugate(tokens[head], polite[0])
    if not tokens or not {"ませ", "でし"}.isdisjoint(surfaces[-4:]):
        return 0, ""
    last = tokens[-1]
    if (last.pos == "形状詞" and last.subpos == "一般") or is_listed(last, "adjectival_nouns"):
        return len(tokens) - 1, last.surface + "な"
    return len(tokens) - 1, _spell(last) if _is_plain_form(last) else ""


def _conjugate(verb: Token, polite: str) -> str:
    """From the stem that ます follows to the plain present, past or negative."""
    stem, last = verb.surface, verb.lemma[-1]
    if verb.lemma in ("御座る", "致す", "為さる", "下さる") or last not in _NEGATIVE_STEM:
        return ""
    if last == "る" and (stem[-1] != "り" or verb.lemma.endswith("りる")):
        present = {"し": "する", "き": "くる"}.get(stem, stem + "る")
        return {"ます": present, "まし": stem + "た", "ませ": ("こ" if stem == "き" else stem) + "ない"}[polite]
    past = "った" if verb.lemma == "行く" else _PAST.get(last, "んだ")
    negative = "ない" if verb.lemma == "有る" else stem[:-1] + _NEGATIVE_STEM[last] + "ない"
    return {"ます": stem[:-1] + last, "まし": stem[:-1] + past, "ませ": negative}[polite]


def _spell(token: Token) -> str:
    return _NEGATIVES.get(token.surface, token.surface) if token.pos == "助動詞" else token.surface


def _is_plain_form(token: Token) -> bool:
    """Orders (行け) and invitations (行こう) differ from their lemma in the last sounds."""
    if token.pos == "助動詞":
        return is_listed(token, "plain_auxiliaries") and token.surface[-1] in "ただいるうん"
    is_invitation = token.surface[-2:] in ("おう", "こう", "ごう", "そう", "とう", "ぼう", "もう", "ろう", "よう")
    return token.pos in ("動詞", "形容詞") and token.surface[-1] == token.lemma[-1] and not is_invitation


def _clause(tokens: Sequence[Token]) -> Sequence[Token]:
    """The longest stretch that starts at a noun phrase and runs to the end with no break, number or "I" in it."""
    clause: Sequence[Token] = ()
    end = len(tokens)
    for word in reversed(read_words(tokens, fold=False)):
        start = end - (len(word.tokens) or 1)
        is_long = sum(len(token.surface) for token in tokens[start:]) > _LONGEST
        if is_long or _is_break(tokens[start], has_clause=bool(clause)):
            return clause
        is_counter = start > 0 and any(token.subpos == "数詞" for token in tokens[max(start - 2, 0) : start])
        is_counter &= tokens[start - 1].pos != "助詞"  # Without its number, the 台 of 2点台 means nothing.
        clause, end = tokens[start:] if word.tokens and not is_counter else clause, start
    return clause or (tokens if tokens[0].pos in ("動詞", "形容詞") and len(tokens) > 1 else ())


def _is_break(token: Token, *, has_clause: bool) -> bool:
    ends_clause = token.subpos in ("接続助詞", "準体助詞", "終助詞") or token.pos in ("動詞", "助動詞")
    is_polite = token.lemma in ("です", "ます")
    return token.pos == "補助記号" or is_polite or not persona.is_sayable(token) or (has_clause and ends_clause)


def _may_repeat(clause: Sequence[Token]) -> bool:
    are_fit = all(persona.may_echo(word.tokens) for word in read_words(clause) if word.tokens)
    return (
        are_fit and not persona.has_unfit_stem("".join(t.surface for t in clause)) and not holds(clause, "result_words")
    )
