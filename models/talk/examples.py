"""Pairs of lines as training examples, and the vocabulary that they give."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from itertools import dropwhile, takewhile
from typing import NamedTuple

import msgspec

from models.talk import persona
from models.talk.corpus import Pair
from models.talk.text import Word, hear, read_words
from models.tokens import Token, tokenise
from models.vectors.words import key_of

END, UNKNOWN = 0, 1  # END also starts a reply.
LONGEST_PROMPT, LONGEST_PREVIOUS, LONGEST_REPLY = 32, 12, 28


class Stance(IntEnum):
    """What kind of reply follows. The decoder is told, so it learns from every reply but gives only the good kinds."""

    TELL = 0  # Speaks of itself.
    STOCK = 1  # Could follow anything.
    REMARK = 2
    ECHO = 3  # A remark that repeats one of the user's nouns.
    ASK = 4
    ECHO_ASK = 5


class Example(NamedTuple):
    previous: Sequence[Word]
    prompt: Sequence[Word]
    reply: Sequence[Token | int]  # A number points at a noun phrase of the prompt.
    stance: Stance


class Vocabulary(msgspec.Struct, frozen=True):
    heard: list[str]  # Keys with a learned embedding beside their vector. The first stands for all others.
    spoken: list[str]  # Surfaces, after END and UNKNOWN.
    spoken_keys: list[str]
    unsayable: list[int]


def chat_examples(pairs: Iterable[Pair]) -> Iterator[Example]:
    heard = lru_cache(maxsize=8)(hear)  # A prompt is the next pair's previous line.
    shared = cache(lambda item: item)  # One copy of each word, not millions.
    for pair in pairs:
        previous, prompt = heard(pair.previous)[-LONGEST_PREVIOUS:], heard(pair.prompt)[-LONGEST_PROMPT:]
        reply, stance = _choose_reply(pair, prompt)
        if prompt and len(reply) <= LONGEST_REPLY:
            yield Example(tuple(map(shared, previous)), tuple(map(shared, prompt)), tuple(map(shared, reply)), stance)


def whole_example(pair: Pair) -> Example:
    """A pair with its reply uncut, for scoring."""
    prompt = hear(pair.prompt)[-LONGEST_PROMPT:]
    opening, stance = _choose_reply(pair, prompt)
    reply = _point([token for sentence in _sentences(pair.reply) for token in sentence], prompt)
    return Example(hear(pair.previous)[-LONGEST_PREVIOUS:], prompt, reply, stance if reply == opening else Stance.TELL)


def paper_examples(pairs: Iterable[Pair]) -> Iterator[Example]:
    """Section 3.1: no history, no letters or digits, and 4 to 40 words with a noun on each side."""
    for pair in pairs:
        prompt, reply = tokenise(pair.prompt), tokenise(pair.reply)
        is_japanese = not any(c.isascii() and c.isalnum() for c in pair.prompt + pair.reply)
        if is_japanese and all(4 <= len(line) <= 40 and any(t.pos == "名詞" for t in line) for line in (prompt, reply)):
            yield Example((), read_words(prompt, fold=False), reply, Stance.TELL)


def build_vocabulary(examples: Sequence[Example], *, spoken: int, heard: int) -> Vocabulary:
    """Keep the commonest words that occur five times, favouring those of the replies that the bot can give."""
    said: Counter[Token] = Counter()
    met: Counter[str] = Counter()
    for example in examples:
        said.update([t for t in example.reply if not isinstance(t, int)] * (1 if example.stance is Stance.TELL else 3))
        met.update(word.key for word in example.prompt)
    usual: dict[str, Token] = {}  # Each surface's commonest reading.
    for token, count in said.most_common():
        if count >= 5 and len(usual) < spoken - 2:
            usual.setdefault(token.surface, token)
    return Vocabulary(
        heard=["", *(key for key, count in met.most_common(heard - 1) if count >= 5)],
        spoken=["", "", *usual],
        spoken_keys=["", "", *map(key_of, usual.values())],
        unsayable=[UNKNOWN, *(at for at, token in enumerate(usual.values(), 2) if not persona.is_sayable(token))],
    )


def _choose_reply(pair: Pair, prompt: Sequence[Word]) -> tuple[list[Token | int], Stance]:
    """People nod, then listen, then tell. The listening part is learned alone, or else a later remark on a noun."""
    parts = _sentences(pair.reply)
    rest = list(dropwhile(lambda part: persona.is_stock(part) and not _echoes(part, prompt), parts))
    kept = list(takewhile(lambda part: _is_fit(part, prompt), rest))
    kept = kept or [part for part in rest if _echoes(part, prompt) and _is_fit(part, prompt)][:1]
    tokens = [token for part in kept or rest or parts for token in part]
    if not kept:
        return _point(tokens, prompt), Stance.TELL if rest else Stance.STOCK
    return _point(tokens, prompt), Stance(Stance.REMARK + _echoes(tokens, prompt) + 2 * (tokens[-1].surface == "?"))


def _echoes(tokens: Sequence[Token], prompt: Sequence[Word]) -> bool:
    return any(isinstance(piece, int) for piece in _point(tokens, prompt))


def _sentences(reply: str) -> list[list[Token]]:
    closing = "" if reply.endswith(tuple("。!?")) else "?" if reply.endswith("か") else "。"
    return [tokenise(sentence) for sentence in persona.sentences(reply + closing)]


def _is_fit(sentence: Sequence[Token], prompt: Sequence[Word]) -> bool:
    own = (piece for piece in _point(sentence, prompt) if not isinstance(piece, int))
    return persona.is_listening(sentence) and all(map(persona.is_sayable, own))


def _point(tokens: Sequence[Token], prompt: Sequence[Word]) -> list[Token | int]:
    """Replace each noun phrase that the reply takes from the prompt by its place there."""
    places = {word.key: at for at, word in enumerate(prompt) if word.tokens}
    if not places:
        return list(tokens)
    pieces: list[Token | int] = []
    start = 0
    for word in read_words(tokens, fold=False):
        end = start + (len(word.tokens) or 1)
        pieces += [places[word.key]] if word.tokens and word.key in places else tokens[start:end]
        start = end
    return pieces
