"""The house text under `data/house`: acts with example lines, topics with their words, and what is said after each."""

import gzip
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from models.talk.lexicon import DATA

HOUSE = DATA / "house"
STAND_INS = ("player", "team")  # Topics that only fill the example lines with names.
_SECTION = re.compile(r"^\[(\w+)( ~)?\](.*)\n((?:(?!\[).*\n)*)", re.MULTILINE)


class Saying(NamedTuple):
    """A sentence or two, which may hold slots such as {it}, and the acts that it may follow."""

    text: str
    acts: frozenset[str]


class Topic(NamedTuple):
    words: tuple[str, ...]  # With those of the topics that it includes.
    is_open: bool  # Whether a noun that is merely like its words belongs too.
    sayings: list[Saying]


class _Section(NamedTuple):
    words: list[str]
    is_open: bool
    lines: list[str]


@cache
def patterns() -> dict[str, list[str]]:
    """Each act's example lines."""
    return {act: "|".join(section.lines).split("|") for act, section in _sections("lines/*.txt").items()}


def labelled_lines() -> list[tuple[str, str]]:
    """Whole lines as people type them, each with its act."""
    rows = gzip.decompress((HOUSE / "labelled.txt.gz").read_bytes()).decode().splitlines()
    return [(line, act) for act, _, line in (row.partition("|") for row in rows)]


@cache
def topics() -> dict[str, Topic]:
    sections = _sections("topics/*.txt")
    return {name: Topic(tuple(_words(name)), s.is_open, list(_sayings(s.lines))) for name, s in sections.items()}


@cache
def within(topic: str) -> list[str]:
    """A topic and those that include it."""
    wider = (name for name, section in _sections("topics/*.txt").items() if f"{{{topic}}}" in section.words)
    return [topic, *(name for parent in wider for name in within(parent))]


@cache
def sayings(part: str) -> list[Saying]:
    """The "opening", "closing" or "fallback" sentences that suit any topic."""
    return list(_sayings(_sections("replies.txt")[part].lines))


@cache
def acts_of(names: str) -> frozenset[str]:
    """Spell out the groups in a list of acts and groups."""
    groups = dict(line.split(": ") for line in _sections("replies.txt")["groups"].lines)
    return frozenset(act for name in names.split() for act in ([name] if name in patterns() else acts_of(groups[name])))


def chance(wanted: str | frozenset[str], chances: Mapping[str, float]) -> float:
    """The probability that a line does one of some acts, which may be given by their names and their groups'."""
    acts = acts_of(wanted) if isinstance(wanted, str) else wanted
    return sum(chances[act] for act in chances.keys() & acts)


def _sayings(lines: list[str]) -> Iterator[Saying]:
    for names, texts in (line.split(": ") for line in lines):
        yield from (Saying(text, acts_of(names)) for text in texts.split("|"))


def _words(topic: str) -> Iterator[str]:
    for word in _sections("topics/*.txt")[topic].words:
        yield from _words(word[1:-1]) if word.startswith("{") else [word]


@cache
def _sections(files: str) -> dict[str, _Section]:
    text = "".join(path.read_text("utf-8") for path in sorted(HOUSE.glob(files)))
    return {
        name: _Section(words.split(), bool(tilde), re.findall("^[^#\n].*", body, re.MULTILINE))
        for name, tilde, words, body in _SECTION.findall(text)
    }
