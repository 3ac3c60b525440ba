"""Saying a user's last clause back (宝くじを買いました → 宝くじを買ったんですね), to show that it was heard."""

from collections.abc import Iterator, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from models.talk import house, persona
from models.talk.lexicon import document, holds, is_listed, words
from models.talk.text import Word, spans
from models.tokens import Token

_LONGEST = 30  # Characters.
_BOUND = ("為る", "出来る", "過ぎる", "無い", "良い", "付く", "臭い", "深い")  # These run on from a noun.
_STARTERS = ("形容詞", "形状詞", "連体詞", "動詞", "副詞", "名詞")
_CLIPPED = {"すぎ": "すぎる", "とる": "てる"}
_JOINTS = ("。", "!", "けど", "けれど")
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


class Clause(NamedTuple):
    text: str
    tokens: Sequence[Token]


def reflect(tokens: Sequence[Token], names: Set[str]) -> Clause | None:
    """The last clause that simply tells something, in a plain form that んですね can follow."""
    return next(filter(None, map(_told, _stretches(tokens, names))), None)


def opinion(tokens: Sequence[Token], names: Set[str]) -> Clause | None:
    """The last remark that seeks agreement (ザクロって食べにくいよね), in a polite form that よね can follow."""
    if holds(tokens, "claiming_words") or holds(tokens, "person_words"):
        return None
    return next(filter(None, map(_judged, _stretches(tokens, names))), None)


def question(tokens: Sequence[Token], names: Set[str]) -> Clause | None:
    """A closing question, in a plain form that か can follow."""
    end = len(tokens)
    while end and tokens[end - 1].surface in ("?", "。", "ー", "か", "でしょう"):
        end -= 1
    if end == len(tokens) or tokens not in _stretches(tokens, names):
        return None
    head, ending = _plain_ending(tokens[: _without_flourishes(tokens[:end])])
    clause = _said_back(tokens[: head + 1], ending.removesuffix("な")) if ending else None
    return clause if clause and len(clause.tokens) > 2 else None


def _stretches(tokens: Sequence[Token], names: Set[str]) -> Iterator[Sequence[Token]]:
    """Sentences and their leading clauses, last first. None is about anybody real, who may be named or just implied."""
    if persona.is_group(tokens) or holds(tokens, "second_persons"):
        return
    named = [last for word, last in spans(tokens) if persona.is_name(word.tokens, names) and not _is_thing(word, names)]
    ends = [at + 1 for at in range(len(tokens)) if at + 1 == len(tokens) or _is_joint(tokens, at)]
    yield from (tokens[:end] for end in reversed(ends) if end <= min(named, default=end))


def _is_joint(tokens: Sequence[Token], at: int) -> bool:
    return tokens[at].surface in _JOINTS or (tokens[at].surface == "、" and tokens[at - 1].lemma == "た")


def _is_thing(noun: Word, names: Set[str]) -> bool:
    """Whether a proper noun is a listed one, such as 京都 or 富士山."""
    return noun.text not in names and any(noun.text in t.words for t in house.topics().values() if t.is_open)


def _told(tokens: Sequence[Token]) -> Clause | None:
    end = _without_flourishes(tokens)
    if _seeks_agreement(tokens[end:]) or any(token.lemma == "何故" for token in tokens):
        return None
    head, ending = _plain_ending(tokens[:end])
    if ending and tokens[head].lemma == "思う" and head > 1 and tokens[head - 1].surface == "と":
        return _told(tokens[: head - 1])
    return _said_back(tokens[: head + 1], ending) if ending else _equated(tokens[:end])


def _equated(tokens: Sequence[Token]) -> Clause | None:
    """A clause that ends in a noun or a word like へとへと. With no copula (今夜はカレー), it needs a particle."""
    has_copula = len(tokens) > 1 and tokens[-1].lemma in ("です", "だ")
    body = tokens[:-1] if has_copula else tokens
    is_mimetic = len(body) > 1 and body[-1].pos == "副詞" and (body[-2].pos == "名詞" or body[-2].surface in "がで")
    if not body or not (is_mimetic or body[-1].pos in ("名詞", "接尾辞")):
        return None
    clause = _said_back(body, body[-1].surface + "な")
    is_whole = clause and any(token.surface in ("は", "が", "で", "て") for token in clause.tokens)
    return clause if has_copula or is_whole else None


def _judged(tokens: Sequence[Token]) -> Clause | None:
    end = _without_flourishes(tokens)
    if end < 2 or not _seeks_agreement(tokens[end:]):
        return None
    last, before = tokens[end - 1], tokens[end - 2]
    if last.surface in ("ます", "です") and before.lemma not in ("思う", "居る", "てる"):
        return _said_back(tokens[: end - 1], before.surface + last.surface)
    if last.lemma in ("過ぎる", "てる") and last.surface.endswith("る"):
        return _said_back(tokens[:end], last.surface[:-1] + "ます")
    is_present = last.surface.endswith("い") and (last.pos == "形容詞" or last.subpos == "形容詞的")
    is_quality = last.pos == "形状詞" or is_listed(last, "adjectival_nouns")
    judges = is_present or (is_quality and not is_listed(last, "confiding_adjectives"))
    return _said_back(tokens[:end], last.surface + "です") if judges else None


def _seeks_agreement(flourishes: Sequence[Token]) -> bool:
    """A bare ね or よな tells no news, though んだよね and ねん do."""
    tail = "".join(token.surface for token in flourishes)
    return ("ね" in tail or "よな" in tail) and not tail.startswith(("ん", "なん", "のです", "ねん"))


def _said_back(tokens: Sequence[Token], ending: str) -> Clause | None:
    clause = _clause(tokens)
    spelled = (_spell(token, after) for token, after in pairwise(clause))
    text = "".join(word + _dropped_particle(*clause[at : at + 3]) for at, word in enumerate(spelled))
    return Clause(text + ending, clause) if clause and _may_repeat(clause) else None


def _dropped_particle(noun: Token, after: Token, then: Token | None = None) -> str:
    """Put back what casual speech leaves out: 宝くじ買った becomes 宝くじを買った. If in doubt, leave it."""
    if noun.subpos not in ("普通名詞", "名詞的") or is_listed(noun, "light_nouns", "reading") or after.lemma in _BOUND:
        return ""
    is_noun_too = then is not None and then.lemma == "為る"  # The 買い of 衝動買いした.
    if after.pos == "動詞" and after.surface[0] == after.lemma[0] and not is_noun_too:  # Kana are often misread.
        return next((particle for particle in "がにを" if after.lemma in words(particle, "reflection")), "")
    return "、" if after.surface in document("reflection")["kin"] else {"形容詞": "が", "副詞": "、"}.get(after.pos, "")


def _without_flourishes(tokens: Sequence[Token]) -> int:
    end = len(tokens)
    while end and _is_flourish(tokens, end - 1):
        end -= 1
    return end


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
    if surfaces[-2:] in (["て", "みたい"], ["で", "みたい"]):  # UniDic takes a wish for a likeness.
        return len(tokens) - 1, last.surface
    if last.pos == "形状詞" or is_listed(last, "adjectival_nouns"):
        return len(tokens) - 1, last.surface + "な"
    if last.surface in _CLIPPED and last.pos != "名詞" and len(tokens) > 1 and tokens[-2].pos in ("動詞", "形容詞"):
        return len(tokens) - 1, _CLIPPED[last.surface]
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


def _spell(token: Token, after: Token | None = None) -> str:
    if after and after.surface in ("さん", "ちゃん"):
        return token.surface  # The 母 of お母さん.
    spellings: dict[str, str] = _NEGATIVES if token.pos == "助動詞" else document("reflection")["kin"]
    return spellings.get(token.surface, token.surface)


def _is_plain_form(token: Token) -> bool:
    """Orders (行け) and invitations (行こう) differ from their lemma in the last sounds."""
    if token.pos == "助動詞":
        is_plain = token.lemma == "た" or is_listed(token, "plain_auxiliaries")  # 縮んだ has a た too.
        return is_plain and token.surface[-1] in "ただいるうん"
    if token.subpos == "形容詞的":  # The っぽい of 降るっぽい.
        return token.surface.endswith("い")
    is_invitation = token.surface[-2:] in ("おう", "こう", "ごう", "そう", "とう", "ぼう", "もう", "ろう", "よう")
    return token.pos in ("動詞", "形容詞") and token.surface[-1] in (token.lemma[-1], "る") and not is_invitation


def _clause(tokens: Sequence[Token]) -> Sequence[Token]:
    """The longest stretch to the end that starts afresh, and has no break, score or "I" in it."""
    clause: Sequence[Token] = ()
    has_noun = False
    for word, last in reversed(list(spans(tokens))):
        start = last + 1 - (len(word.tokens) or 1)
        is_long = sum(len(token.surface) for token in tokens[start:]) > _LONGEST
        if is_long or _is_break(tokens, start) or (has_noun and _ends_clause(tokens[last])):
            break
        has_noun |= bool(word.tokens)
        can_start = word.tokens or (word.pos in _STARTERS and word.key != "確か" and start < len(tokens) - 1)
        clause = tokens[start:] if can_start and _starts_afresh(tokens, start) else clause
    kinds = {token.pos for token in clause if token.lemma != "過ぎる"}
    return clause if has_noun or "動詞" in kinds or {"名詞", "形容詞"} <= kinds else ()


def _starts_afresh(tokens: Sequence[Token], at: int) -> bool:
    """Whether a word means the same without those before it, as the 台 of 2点台 or the 説 of 来ない説 does not."""
    before = tokens[at - 1]
    if at == 0 or before.pos == "補助記号":
        return True
    if before.pos in ("感動詞", "接続詞"):
        return _starts_afresh(tokens, at - 1) and tokens[at].pos != "動詞"  # Not the あ and いた of 予定あいた.
    if before.surface == "の":
        return at > 1 and is_listed(tokens[at - 2], "self_words")
    is_adjective = tokens[at].pos in ("形容詞", "連体詞") and tokens[at + 1].pos == "名詞"
    if tokens[at].pos not in ("名詞", "接頭辞") and not is_adjective:
        return at > 1 and before.surface in "はも" and is_listed(tokens[at - 2], "self_words")  # 私は
    is_counted = any(token.subpos == "数詞" for token in tokens[max(at - 2, 0) : at])
    return (
        before.pos in ("助詞", "副詞") or before.lemma in ("です", "ます") or (before.pos == "名詞" and not is_counted)
    )


def is_users_own(token: Token) -> bool:
    return token.surface in words("users_words", "reflection") or token.surface in document("reflection")["kin"]


def _is_break(tokens: Sequence[Token], at: int) -> bool:
    token = tokens[at]
    if token.subpos == "数詞":
        return at + 1 == len(tokens) or tokens[at + 1].surface not in words("counters", "reflection")
    is_sayable = persona.is_sayable(token) or token.subpos == "固有名詞" or is_users_own(token)
    return token.pos in ("補助記号", "感動詞", "接続詞") or token.lemma in ("です", "ます") or not is_sayable


def _ends_clause(token: Token) -> bool:
    """Whether another clause ends here. One that goes on with て, or describes a noun, belongs to this one."""
    is_joint = token.subpos in ("接続助詞", "終助詞") and token.surface not in ("て", "で")
    return is_joint or (token.lemma in ("だ", "や") and token.surface in ("だ", "や"))


def _may_repeat(clause: Sequence[Token]) -> bool:
    tells_result = holds((token for token in clause if token.pos in ("名詞", "動詞")), "result_words")
    return not tells_result and not persona.has_unfit_stem("".join(token.surface for token in clause))
