"""A reply in two parts: an opening that takes up the line, and a closing that adds something.

Each saying names the acts that it may follow, so its chance of fitting is the sum of theirs. The narrowest saying that
probably fits wins. If no closing does, the bot only says the user's clause back, or else asks about the topic word.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from models.talk import house, script
from models.talk.house import Saying
from models.talk.line import Line
from models.talk.persona import sentences
from models.talk.text import hear
from models.talk.topics import Mention
from models.talk.turns import Turn

LEAST_CHANCE = 0.5
_SURE = 0.6  # Asked of a saying that shows a mood or a premise.
_SURE_AFTER_CLAUSE = 0.76  # The clause alone is a safe reply, so less is risked.
_WORTH_A_TRY = 0.42  # With no clause to say back. Asking about the topic word fits even less often.
_NEUTRAL_ACTS = 60  # A saying for so many acts shows neither.
_CLEAR_ACT = 0.4  # If no act reaches it, the reader is guessing, and its sums are not to be trusted.
_BREADTH_COST = 0.12  # For each e-fold of the acts that a saying may follow.
_TOPIC_WORTH = 0.4
_RIVAL_DOUBT = 0.85  # What is left of a topic's chance for each other thing that the line may be about.
_FEW_ACTS = 20
_SLOT_WORTH = {"asked": 0.25, "said": 0.6, "view": 0.6, "name": 0.15, "it": 0.2}
_LENGTH_COST = 0.01  # For each character of a closing.
_MONOTONY_COST = 0.2  # When both parts end alike.
_BARE = 0.5  # The score of no opening, or no closing, at all.
_VARIETY = 0.06
_LONGEST = 46  # Characters, in a reply of two sentences. Three must be shorter.
_LIGHT = frozenset({"為る", "居る", "有る", "成る", "事"})
_SLOT = re.compile(r"\{(\w+)\}")


class Option(NamedTuple):
    score: float
    text: str


@dataclass(frozen=True)
class Reading:
    turn: Turn
    line: Line
    acts: Mapping[str, float]
    slots: Mapping[str, str]  # See Echo.slots.

    def holds_clause(self, text: str) -> bool:
        return any(self.slots[slot] in text for slot in ("said", "view") if slot in self.slots)


def compose(reading: Reading, generated: Sequence[Option] = ()) -> str:
    """Return the best pair of an opening and a closing that do not say the same. The closing may be generated."""
    openings = _ranked(_options(house.sayings("opening"), reading, _SURE), reading)
    clauses = [opening for opening in openings if reading.holds_clause(opening.text)]
    least = _SURE_AFTER_CLAUSE if clauses else _SURE
    is_vague = clauses and max(reading.acts.values()) < _CLEAR_ACT
    closings = _ranked([*([] if is_vague else _closings(reading, least)), *generated], reading)
    if clauses and _tells_how_it_went(reading.line):
        closings = [closing for closing in closings if not closing.text.endswith("たか?")]
    if not closings and not clauses:
        closings = _ranked(_closings(reading, _WORTH_A_TRY), reading) or _ranked(_fallbacks(reading), reading)
    alone = (Option(clause.score + _BARE, clause.text) for clause in clauses)
    return max([*alone, *(_opened(closing, openings) for closing in closings[:4])]).text


def _tells_how_it_went(line: Line) -> bool:
    """A second predicate has usually answered どうでしたか already."""
    return sum(word.pos in ("動詞", "形容詞", "形状詞") and word.key not in _LIGHT for word in line.words) > 1


def _fallbacks(reading: Reading) -> Iterator[Option]:
    return _options(house.sayings("fallback"), reading, LEAST_CHANCE)


def _closings(reading: Reading, least: float) -> list[Option]:
    options = list(_options(house.sayings("closing"), reading, least))
    options += [option for mention in reading.line.mentions for option in _on_topic(mention, reading, least)]
    return [Option(score - _LENGTH_COST * len(text), text) for score, text in options]


def _options(sayings: Iterable[Saying], reading: Reading, least: float) -> Iterator[Option]:
    for text, acts in sayings:
        chance = house.chance(acts, reading.acts)
        if chance >= (least if len(acts) < _NEUTRAL_ACTS else LEAST_CHANCE):
            slots = _SLOT.findall(text)
            if all(slot in reading.slots for slot in slots):
                worth = sum(_SLOT_WORTH[slot] for slot in slots) - _BREADTH_COST * math.log(len(acts))
                yield Option(chance + worth, text.format_map(reading.slots))


def _on_topic(mention: Mention, reading: Reading, least: float) -> Iterator[Option]:
    """A line is mostly about its last noun, and a long one is seldom met by a general remark on that noun.

    A small topic says more than one that includes it.
    """
    topic, line = house.topics()[mention.topic], reading.line
    later = sum(place > mention.place and place not in line.names for place in line.nouns)
    later += any(m.place > mention.place + 2 and house.topics()[m.topic].is_open for m in line.mentions)
    for text, acts in topic.sayings:
        is_general = len(acts) > _FEW_ACTS and not line.is_of_baseball
        rivals = 2 * later + len(line.words) // 6 if is_general else later
        if (chance := mention.sureness * _RIVAL_DOUBT**rivals * house.chance(acts, reading.acts)) >= least:
            breadth = 0.4 * math.log(len(acts)) + 0.15 * math.log(len(topic.words))
            yield Option(chance + _TOPIC_WORTH - _BREADTH_COST * breadth, text)


def _ranked(options: Iterable[Option], reading: Reading) -> list[Option]:
    """Best first. What was said lately comes last, and luck decides between near equals."""

    def adjust(option: Option) -> Option:
        was_said = any(option.text in line for line in reading.turn.said)
        return Option(option.score - 2 * was_said + _VARIETY * script.luck(option.text, reading.turn.seed), option.text)

    return sorted(map(adjust, options), reverse=True)


def _opened(closing: Option, openings: Sequence[Option]) -> Option:
    longest = _LONGEST - 8 * (len(sentences(closing.text)) - 1) - len(closing.text)
    fitting = (o for o in openings if len(o.text) <= longest and _content(o.text).isdisjoint(_content(closing.text)))
    varied = (Option(o.score - _MONOTONY_COST * (o.text[-3:] == closing.text[-3:]), o.text) for o in fitting)
    opening = max(varied, default=Option(_BARE, ""))
    return Option(closing.score + opening.score, opening.text + closing.text)


@lru_cache(maxsize=4096)
def _content(text: str) -> frozenset[str]:
    keys = (word.key for word in hear(text) if word.pos in ("名詞", "動詞", "形容詞", "形状詞", "副詞", "代名詞"))
    return frozenset(keys) - _LIGHT
