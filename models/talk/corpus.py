"""Reading training files: dialogues as pairs of lines, and running text as sentences."""

import gzip
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from models.errors import ModelError
from models.talk.text import tidy

_MASK = re.compile(r"<[A-Z]+>|＊＊")  # Looked for before normalising, which would make Markdown's ** look the same.
_ADDRESS = re.compile(r"[@＠](\S+)\s*")
_T = TypeVar("_T")


class Utterance(msgspec.Struct, frozen=True):
    text: str
    speaker: str | int | None = None
    interlocutor_id: str | None = None  # RealPersonaChat's name for the speaker.


class Dialogue(msgspec.Struct, frozen=True):
    utterances: list[Utterance]


class _Text(msgspec.Struct, frozen=True):
    title: str | None = None
    body: str | None = None
    sentences: list[str] = []
    utterances: list[Utterance] = []


class Pair(NamedTuple):
    """Tidied lines. `previous` is what the replier said last."""

    previous: str
    prompt: str
    reply: str


def read_pairs(paths: Iterable[Path]) -> list[Pair]:
    return [pair for path in paths for dialogue in read_records(path, Dialogue) for pair in _pairs(dialogue)]


def read_sentences(paths: Iterable[Path]) -> Iterator[str]:
    for path in paths:
        for record in read_records(path, _Text):
            yield from filter(None, [record.title, *record.sentences, *re.findall("[^。]+。?", record.body or "")])
            yield from (_MASK.sub("", _ADDRESS.sub("", u.text)) for u in record.utterances)


def read_records(path: Path, kind: type[_T]) -> Iterator[_T]:
    """Read JSON Lines, gzipped or not, or a folder with one .json file a dialogue, as RealPersonaChat is published."""
    if path.is_dir():
        for file in sorted(path.glob("*.json")):
            yield from read_records(file, kind)
    elif path.suffix == ".json":
        yield _decode(_read(path), kind, str(path))
    else:
        lines = enumerate(_read(path).split("\n"), 1)
        yield from (_decode(line, kind, f"{path}, line {number}") for number, line in lines if line.strip())


def _read(path: Path) -> str:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            return file.read()
    except UnicodeDecodeError:
        raise ModelError(f"{path} is not UTF-8; save it again as UTF-8.") from None
    except (gzip.BadGzipFile, EOFError):
        raise ModelError(f"{path} is not a whole gzip file.") from None


def _decode(text: str, kind: type[_T], place: str) -> _T:
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError as error:
        raise ModelError(f"{place}: {error}. See docs/training.md for the format.") from None


def _pairs(dialogue: Dialogue) -> Iterator[Pair]:
    """Among three or more people the next line is often no reply, so only lines with an @address count."""
    turns = _turns(dialogue)
    speakers = {speaker for speaker, _ in turns}
    last: dict[str, str] = {}
    for speaker, text in turns:
        others = speakers - {speaker} if len(speakers) == 2 else set(_ADDRESS.findall(text)) - {speaker}
        line = _without_names(text, speakers)
        if len(others) == 1 and line and (prompt := last.get(others.pop())):
            yield Pair(last.get(speaker, ""), prompt, line)
        last[speaker] = line


def _turns(dialogue: Dialogue) -> list[tuple[str, str]]:
    """Join one speaker's run of lines. Lines with no speaker are taken to alternate."""
    turns: list[tuple[str, str]] = []
    for number, utterance in enumerate(dialogue.utterances):
        named = utterance.interlocutor_id if utterance.speaker is None else utterance.speaker
        speaker, text = str(number % 2 if named is None else named), utterance.text
        if turns and turns[-1][0] == speaker:
            text = f"{turns.pop()[1]}\n{text}"
        turns.append((speaker, text))
    return turns


def _without_names(text: str, speakers: set[str]) -> str:
    """Drop "<AB>さんは", which a question does without. A line with any other mask or nickname is lost."""
    text = re.sub(r"<[A-Z]+>さんは、?", "", _ADDRESS.sub("", text))
    named = any(f"{speaker}{title}" in text for speaker in speakers for title in ("さん", "ちゃん", "くん"))
    return "" if named or _MASK.search(text) else tidy(text)
