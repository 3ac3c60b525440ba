"""The spelling under which a word's vector is kept."""

from models.tokens import Token

_GRAMMAR = frozenset({"助詞", "助動詞", "補助記号", "記号", "接頭辞", "接尾辞"})


def key_of(token: Token) -> str:
    """Return the lemma, so that ねこ, ネコ and 猫 share a vector, or the surface where the lemma loses too much.

    UniDic's lemma of a name is its reading, and that of an auxiliary drops the mood (でしょう becomes です).
    """
    if token.pos in _GRAMMAR or token.subpos in ("固有名詞", "数詞"):
        return token.surface
    return token.lemma
