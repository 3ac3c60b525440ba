"""From a line as people type it to the words that the generator reads."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from models.talk.lexicon import document, is_listed, words
from models.tokens import Token, normalise, tokenise
from models.vectors.blend import Vector
from models.vectors.table import VectorTable
from models.vectors.words import key_of

LONGEST_LINE = 200  # Characters. Of a longer line the end is read, since that is what a reply follows.
_JAPANESE = "ぁ-んァ-ヶー一-龥々"
_TIDYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"https?://\S+|<[^<>\s]*>|@\S+|:\w+:|[*_|`「」『』\"\u200b-\u200f\ufeff]", ""),  # Links and markup.
        (r"\([^()]{0,20}\)", "。"),  # Faces, and asides such as (笑).
        (r"(?<![A-Za-z])[wW]+(?![A-Za-z杯])|(?<![爆苦微談])笑+(?![ぁ-ん一-龥])|^草+$", "。"),
        (r"(?<=[A-Za-z])-(?=[A-Za-z])", ""),  # Wi-Fi is one word.
        (r"[~〜]", "ー"),
        (r"(?<!\d),|,(?!\d)", "、"),
        (r"(?<!\d)\.|\.(?!\d)|・{2,}|、{2,}", "。"),
        (rf"[^{_JAPANESE}A-Za-z0-9、。!?・.,%&\- ]+", "。"),  # Emoji and line breaks end a sentence.
        (r"(?<![A-Za-z0-9]) +| +(?![A-Za-z0-9])", "、"),
        (r"([ぁ-んァ-ヶ])\1{2,}", ""),  # Drawn-out cries: やったあああ.
        (r"ー{2,}", "ー"),
        (r"[、。!?]*\?[、。!?]*", "?"),
        (r"[、。!]*![、。!]*", "!"),
        (r"[、。]*。[、。]*", "。"),
        (r"、+", "、"),
        (r"^[、。!?ー]+|、$", ""),
    )
]


class Word(NamedTuple):
    """One step of the encoder: a token, or a whole noun phrase, which a reply can repeat."""

    key: str
    tokens: tuple[Token, ...] = ()  # Only a noun phrase has them.
    pos: str = "名詞"

    @property
    def text(self) -> str:
        return "".join(token.surface for token in self.tokens)

    def vector(self, table: VectorTable) -> Vector:
        return table.phrase(self.tokens) if self.tokens else table.word(self.key)


def tidy(text: str) -> str:
    """Normalise punctuation and repetition, and drop what is not language (section 3.1 of the paper)."""
    text = normalise(text.strip()[-LONGEST_LINE:])
    for pattern, replacement in _TIDYING:
        text = pattern.sub(replacement, text)
    return text


def respell(text: str) -> str:
    """Rewrite the casual and Kansai spellings of a tidied line that UniDic would misread."""
    for pattern, replacement in _respellings():
        text = pattern.sub(replacement, text)
    return text


@cache
def _respellings() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), new) for pattern, new in document("reading")["respelled"].items()]


def read_words(tokens: Sequence[Token], *, fold: bool = True) -> list[Word]:
    """Join noun phrases and, if `fold`, take the politeness out."""
    found = list(_join_phrases(tokens))
    if not fold:
        return found
    same, dropped = document("reading")["same"], words("dropped", "reading")
    return [w if w.tokens else Word(same.get(w.key, w.key), (), w.pos) for w in found if w.key not in dropped]


def spans(tokens: Sequence[Token]) -> Iterator[tuple[Word, int]]:
    """Each word, unfolded, with the place of its last token."""
    end = 0
    for word in _join_phrases(tokens):
        end += len(word.tokens) or 1
        yield word, end - 1


def hear(tidied: str) -> list[Word]:
    return read_words(tokenise(respell(tidied)))


def _join_phrases(tokens: Sequence[Token]) -> Iterator[Word]:
    start = 0
    while start < len(tokens):
        if (end := _phrase_end(tokens, start)) > start:
            yield Word("".join(map(key_of, tokens[start:end])).removeprefix("御"), tuple(tokens[start:end]))
        else:
            yield Word(_plain_key(tokens[start]), (), tokens[start].pos)
        start = max(end, start + 1)


def _plain_key(token: Token) -> str:
    if token.subpos == "数詞":
        return "1"
    has_mood = token.surface.startswith(("でしょ", "だろ", "やろ", "ましょ"))
    return token.lemma if token.pos in ("助動詞", "接頭辞") and not has_mood else key_of(token)


def _phrase_end(tokens: Sequence[Token], start: int) -> int:
    """Return where the noun phrase at `start` ends, or `start` if there is none."""
    if start and tokens[start - 1].subpos == "数詞":
        return start  # A counter: the 試合 of 3試合.
    first = start + (tokens[start].pos == "接頭辞" and tokens[start].surface != "超")
    if first == len(tokens) or not _is_topical(tokens[first]):
        return start
    end = first + 1
    while end < len(tokens) and _continues(tokens, end):
        end += 1
    return end


def _is_topical(token: Token) -> bool:
    is_noun = token.pos == "名詞" and token.subpos in ("普通名詞", "固有名詞")
    return is_noun and not is_listed(token, "light_nouns", "reading")


def _continues(tokens: Sequence[Token], at: int) -> bool:
    token = tokens[at]
    if at + 1 < len(tokens) and tokens[at + 1].lemma in ("過ぎ", "過ぎる"):
        return False  # The 長 of 会議長すぎ is an adjective.
    if is_listed(token, "self_words") and not re.search("[一-龥]$", tokens[at - 1].surface):
        return False  # The 弟 of プリン弟に食われた.
    if token.pos == "接尾辞":
        return token.subpos == "名詞的" and token.surface not in ("中", "過ぎ", "すぎ", "気味", "後", "ら")
    # Casual speech drops particles, so 数学勉強した and 阪神優勝 are two words each.
    is_verb = at + 1 < len(tokens) and tokens[at + 1].lemma in ("為る", "出来る")
    return _is_topical(token) and not is_verb and not is_listed(token, "result_words")
