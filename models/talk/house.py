"""House lines: patterns of casual and fans' talk, which the corpus lacks, drawn as training pairs."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from models.talk.corpus import Pair
from models.talk.lexicon import DATA
from models.talk.text import tidy
from models.tokens import tokenise

HOUSE_FILE = DATA / "house.txt"
_CLASS, _CHOICE = re.compile(r"\{(\w+)\}"), re.compile(r"\(([^()]*)\)")
_OPENERS = (
    "今日",
    "なんか",
    "さっき",
    "昨日",
    "最近",
    "いやー",
    "あー",
    "そういえば",
    "ちょっと",
    "めっちゃ",
    "実は",
    "また",
    "久々に",
    "もう",
)
_SETTINGS = (
    "帰りに",
    "学校で",
    "駅前で",
    "家で",
    "会社の近くで",
    "休憩中に",
    "朝から",
    "ネットで",
    "近所で",
    "人生で初めて",
)
_MODIFIERS = ("いつもの", "例の", "あの", "この", "大きい", "小さな", "珍しい", "有名な", "普通の")
_CLOSERS = ("んだ", "んだよね", "んよ", "わ", "よ", "な", "ね", "んだけど", "ねん", "かも", "よね", "w", "!")


def house_pairs(draws: int, seed: int, path: Path = HOUSE_FILE) -> Iterator[Pair]:
    """Draw each pattern `draws` times, and twice as often if it has a noun to vary."""
    rng = random.Random(seed)
    lines = [line for line in path.read_text("utf-8").splitlines() if line and not line.startswith("#")]
    classes = {name[1:]: nouns for name, _, *nouns in (line.split() for line in lines if line.startswith("@"))}
    patterns = [line for line in lines if not line.startswith("@")]
    for pattern in patterns:
        for _ in range(draws * (2 if "{" in pattern else 1)):
            prompt, reply = _draw(pattern, classes, rng)
            # Any earlier line will do: a fan who changes the subject must be followed.
            previous = _draw(rng.choice(patterns), classes, rng)[1]
            yield Pair(tidy(previous), tidy(_loosen(prompt, rng)), tidy(reply), house=True)


def _draw(pattern: str, classes: dict[str, list[str]], rng: random.Random) -> tuple[str, str]:
    nouns = {name: _noun(name, classes, rng) for name in _CLASS.findall(pattern)}
    filled = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("/")), pattern.format_map(nouns))
    prompts, replies = filled.split(" => ")
    return rng.choice(prompts.split("|")), rng.choice(replies.split("|"))


def _noun(name: str, classes: dict[str, list[str]], rng: random.Random) -> str:
    noun = rng.choice(classes[name])
    return _noun(inner[1], classes, rng) if (inner := _CLASS.fullmatch(noun)) else noun


def _loosen(prompt: str, rng: random.Random) -> str:
    opener = rng.choice(_OPENERS + _SETTINGS) if rng.random() < 0.35 else ""
    closer = rng.choice(_CLOSERS) if rng.random() < 0.4 and prompt[-1] in "たいるく" else ""
    modifier = rng.choice(_MODIFIERS) if rng.random() < 0.12 and tokenise(prompt)[0].pos == "名詞" else ""
    return opener + modifier + prompt + closer
