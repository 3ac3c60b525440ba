"""What the bot may say: rules that choose its training replies and check each reply that it generates.

A list of forbidden claims would never be complete. These rules list the forms that claim nothing, and refuse the rest.
"""

import re
from collections.abc import Iterator, Sequence, Set
from functools import reduce
from itertools import pairwise

from models.talk.lexicon import endings, holds, is_listed, words
from models.talk.text import Word
from models.tokens import Token, tokenise
from models.vectors.words import key_of

_POLITE = ("です", "ます")
_CONTENT = ("名詞", "動詞", "形容詞", "形状詞", "副詞", "代名詞", "連体詞")
_REASONS = ("けれど", "が", "から", "し")  # A clause that ends so can slip a confidence in before a question.
_LONGEST_TABOO = 4  # Tokens.


def sentences(text: str) -> list[str]:
    return re.findall(r"[^。!?]+[。!?]?", text)


def is_taboo(tokens: Sequence[Token]) -> bool:
    """Match runs of whole tokens: as substrings, the same words would hit エローラ and ロリポップ."""
    surfaces = [token.surface.lower() for token in tokens]
    runs = ("".join(surfaces[i : i + n]) for n in range(2, _LONGEST_TABOO + 1) for i in range(len(tokens)))
    return holds(tokens, "taboo_words") or not words("taboo_words").isdisjoint([*surfaces, *runs])


def is_sayable(token: Token) -> bool:
    """Whether a word may come from the bot itself. Names and numbers may not, so it can state no score."""
    is_fact = token.subpos in ("固有名詞", "数詞") or any(c.isascii() and c.isalnum() for c in token.surface)
    return not is_fact and not any(is_listed(token, name) for name in ("self_words", "unfit_words", "taboo_words"))


def may_echo(tokens: Sequence[Token]) -> bool:
    """Whether a user's noun phrase may be repeated. The user's 母 or 彼女 would sound like the bot's own."""
    text = "".join(token.surface for token in tokens)
    unfit = holds(tokens, "unfit_words") or text in words("unfit_words") or is_taboo(tokens) or is_group(tokens)
    is_fragment = re.fullmatch(r"[ぁ-んァ-ヶーA-Za-z]|[ぁ-ん]{2}|.*[0-9 ].*", text) is not None
    return len(text) <= 16 and not (unfit or has_unfit_stem(text) or is_fragment or is_listed(tokens[0], "self_words"))


def has_unfit_stem(text: str) -> bool:
    return any(stem in text for stem in words("unfit_stems"))


def is_group(tokens: Sequence[Token]) -> bool:
    is_nationality = any(a.subpos == "固有名詞" and b.surface == "人" for a, b in pairwise(tokens))
    return is_nationality or holds(tokens, "group_words")


def is_listening(tokens: Sequence[Token]) -> bool:
    """Whether each clause asks, sympathises or wishes well, and so claims no body, home, family or outing."""
    return all(_listens(clause) for clause in _clauses(tokens))


def is_name(phrase: Sequence[Token], names: Set[str]) -> bool:
    """`names` adds those that UniDic takes for common nouns, such as 巨人 and 森."""
    parts = [token.surface for at, token in enumerate(phrase) if at == 0 or len(token.surface) > 1]  # Not 間欠泉.
    spellings = ["".join(token.surface for token in phrase), *parts]
    return any(token.subpos == "固有名詞" for token in phrase) or not names.isdisjoint(spellings)


def states_fact(sentence: str, nouns: Sequence[Word], names: Set[str]) -> bool:
    """Whether a sentence asserts something of the user's nouns. The user may be wrong, or joking.

    Of a name, only the fan's own interest may be stated. Of any other noun, anything but a result.
    """
    asks = re.search(r"(?<![んの]です)か\?$", sentence) is not None
    present = [word for word in nouns if word.text in sentence]
    rest = tokenise(reduce(lambda text, word: text.replace(word.text, "それ"), present, sentence))
    has_result = holds(rest, "result_words") or any(holds(word.tokens, "result_words") for word in present)
    if any(is_name(word.tokens, names) for word in present):
        tells = any(t.pos in _CONTENT and not is_listed(t, "interest_words") for t in rest)
        return has_result or (tells and not asks)  # A question can presume a result too.
    subjects = [word for word in present if not holds(word.tokens[:1], "result_words")]
    is_implied = any(is_name(word.tokens, names) for word in nouns) and not sentence[:-1].endswith("といいですね")
    return has_result and not asks and (bool(subjects) or is_implied)


def is_stock(tokens: Sequence[Token]) -> bool:
    return all(is_listed(token, "stock_words") for token in tokens if token.pos in _CONTENT)


def _clauses(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Split at sentence ends, and after every polite predicate, since people often leave the full stop out."""
    clause: list[Token] = []
    for token in tokens:
        is_tail = token.pos == "助動詞" or token.subpos == "終助詞" or token.surface in ("もん", "もの", "よう", "に")
        if token.surface in "。!?" or (not is_tail and _has_polite_end(clause)):
            yield clause
            clause = []
        if token.pos != "補助記号":
            clause.append(token)
    yield clause


def _has_polite_end(clause: Sequence[Token]) -> bool:
    return any(token.lemma in _POLITE and token.pos == "助動詞" for token in clause[-5:])


def _listens(clause: Sequence[Token]) -> bool:
    text = "".join(token.surface for token in clause).rstrip("ーぇえ")
    if all(token.pos == "感動詞" and token.lemma not in ("はい", "いいえ", "否") for token in clause):
        return True
    if _gives_reason(clause) and not text.endswith(("よね", "んですね", "ください", "くださいね")):
        return False
    if text.endswith(endings("confiding_endings")):
        return False
    return text.endswith(endings("listening_endings") + endings("set_phrases")) or _judges(clause, text)


def _gives_reason(clause: Sequence[Token]) -> bool:
    text = "".join(token.surface for token in clause)
    return "ので" in text.replace("のです", "") or any(t.subpos == "接続助詞" and t.lemma in _REASONS for t in clause)


def _judges(clause: Sequence[Token], text: str) -> bool:
    """Whether the predicate is a feeling or a present-tense judgement, not an act, a wish or a memory."""
    body = [t for t in clause if t.pos not in ("助動詞", "助詞") and t.lemma not in ("為る", "居る", "仕舞う")]
    if not body or any(token.lemma in ("たい", "ず", "ない") for token in clause[clause.index(body[-1]) :]):
        return False
    head, is_past = body[-1], clause[-1].lemma == "た" or text.endswith("たです")
    if is_listed(head, "feelings") or re.search("気になります(ね)?$", text):
        return not is_past or key_of(head) == "良い"
    if is_listed(head, "shared_feelings"):
        return text.endswith("ね")
    if not text.endswith("ですね") or text.endswith("たですね") or is_listed(head, "confiding_adjectives"):
        return head.subpos == "助動詞語幹" and text.endswith("そう")
    praised = len(body) > 1 and body[-2].pos in ("形容詞", "形状詞") and not holds(body[-2:], "confiding_adjectives")
    return head.pos in ("形容詞", "形状詞") or head.subpos == "形状詞的" or (head.pos == "名詞" and praised)
