"""How much of the typed accuracy survives when questions are spoken, and what hearing one costs. Synthetic speech."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from statistics import mean

import msgspec
import torch
from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from benchmarks.answers_cases import Case, read_cases
from benchmarks.answers_sets import ROUNDS, index_of
from benchmarks.voice_speech import speak, with_roster_readings
from knowledge.domain.analyser import Analyser
from knowledge.domain.pack import load_pack
from knowledge.hearing.ear import Ear
from knowledge.hearing.expectation import Expected, expect, newest_in
from knowledge.index import NewsIndex
from models.speech.audio import RATE, decode
from models.speech.checkpoint import locate
from models.speech.records import Guess, Hint, Speech, UnheardError
from models.tokens import normalise
from workers.dialogue.policy import Dialogue
from workers.dialogue.records import Exchange, Utterance
from workers.dialogue.threads import interests_of
from workers.listening import load_transcriber
from workers.records import MAX_AUDIO_SECONDS
from workers.settings import Settings

_THIRD, _ALL = slice(0, None, 3), slice(None)  # Hearing was developed on the other two thirds.
_ROWS = {
    "typed": "typed",
    "plain": "Whisper alone",
    "hinted": "with the hint",
    "one_pass": "and mending",
    "mended": "and the pass in kana",
    "misread": "the same, names misread",
}


class Hearing(msgspec.Struct):
    """One utterance as each method has it, which is empty if it heard nothing. Times are CPU seconds.

    `misread` is heard from a recording in which the synthesiser was not told how to read the players' names.
    """

    typed: str
    plain: str = ""
    hinted: str = ""
    one_pass: str = ""
    mended: str = ""
    misread: str = ""
    seconds: float = 0
    peer: str | None = None
    peer_seconds: float = 0


@dataclass(frozen=True)
class Question:
    case: Case
    index: NewsIndex
    dialogue: Dialogue


def main(data: Path = Path("../shared"), peer_every: int = 12, transcripts: Path | None = None) -> None:
    """Plain PyTorch hears one case in `peer_every`. `transcripts` are written, or scored again if they exist."""
    sets = _sets(data)
    if transcripts and transcripts.exists():
        heard = msgspec.json.decode(transcripts.read_bytes(), type=dict[str, list[list[Hearing]]])
    else:
        bench = _Bench(Settings(), peer_every)
        heard = {name: bench.hear(questions) for name, questions in sets.items()}
        if transcripts:
            transcripts.write_bytes(msgspec.json.encode(heard))
    for name, questions in sets.items():
        _print_accuracy(name, questions, heard[name])
    _print_accuracy("Both", [*chain(*sets.values())], [*chain(*(heard[name] for name in sets))])
    _print_speed([hearing for cases in heard.values() for turns in cases for hearing in turns])


def _sets(data: Path) -> dict[str, list[Question]]:
    archive, features = data / "data/news/wikinews_baseball.jsonl", data / "data/news/livedoor_baseball.jsonl.gz"
    return {
        "Development third": [
            *_questions(data / "qa/season.cases.jsonl", _THIRD, data / "qa/season.jsonl"),
            *_questions(data / "qa/archive.cases.jsonl", _THIRD, archive),
        ],
        "Desk and night": [
            *_questions(ROUNDS / "desk.0.cases.jsonl", _ALL, ROUNDS / "desk.news.jsonl", features),
            *_questions(ROUNDS / "night.10.cases.jsonl", _ALL, ROUNDS / "night.news.jsonl", features),
        ],
    }


def _questions(cases: Path, part: slice, *news: Path) -> list[Question]:
    index = index_of(list(news))
    dialogue = Dialogue(index.pack, index)
    return [Question(case, index, dialogue) for case in read_cases(cases)[part]]


class _Bench:
    def __init__(self, settings: Settings, peer_every: int) -> None:
        os.environ["OMP_NUM_THREADS"] = "1"
        torch.set_num_threads(1)
        self._analyser, self._peer_every = Analyser(load_pack("npb")), peer_every
        self._transcriber, self._ear = load_transcriber(settings, "cpu"), Ear(self._analyser.pack)
        self._peer = _plain_pytorch(locate(settings.voice_model))
        for warm_up in (self._peer, lambda audio: self._heard(self._listen(audio), Expected({}, {}, {}))):
            warm_up(speak("こんにちは"))

    def hear(self, questions: list[Question]) -> list[list[Hearing]]:
        return [self._converse(each, with_peer=n % self._peer_every == 0) for n, each in enumerate(questions)]

    def _converse(self, question: Question, *, with_peer: bool) -> list[Hearing]:
        history: list[Exchange] = []
        turns = [Hearing(text) for text in question.case.turns]
        for number, hearing in enumerate(turns):
            self._fill(hearing, question, history, with_peer=with_peer)
            utterance = Utterance(str(number), "fan", hearing.mended, question.case.at)
            history.append(Exchange(utterance, question.dialogue.respond(utterance, history)))
        return turns

    def _fill(self, hearing: Hearing, question: Question, history: list[Exchange], *, with_peer: bool) -> None:
        said = with_roster_readings(hearing.typed, self._analyser)
        audio, at, start = speak(said), question.case.at, time.process_time()
        expected = expect(newest_in(question.index, None, at), interests_of(history, (), at), at)
        speech = self._listen(audio)
        hearing.mended = hearing.misread = self._heard(speech, expected)
        hearing.seconds = time.process_time() - start
        hearing.hinted, hearing.plain = _first(speech(self._ear.hint(expected))), _first(speech(Hint()))
        hearing.one_pass = self._heard(lambda hint: [] if hint.in_kana else speech(hint), expected)
        if said != hearing.typed:
            hearing.misread = self._heard(self._listen(speak(hearing.typed)), expected)
        if with_peer:
            start = time.process_time()
            hearing.peer, hearing.peer_seconds = self._peer(audio), time.process_time() - start

    def _listen(self, audio: bytes) -> Speech:
        """Each hint is transcribed only once, and a refused recording gives no guesses."""
        try:
            return cache(self._transcriber.listen(audio, MAX_AUDIO_SECONDS))
        except UnheardError:
            return lambda _: []

    def _heard(self, speech: Speech, expected: Expected) -> str:
        try:
            return self._ear.hear(speech, expected)
        except UnheardError:
            return ""


def _first(guesses: list[Guess]) -> str:
    return guesses[0].text if guesses else ""


def _plain_pytorch(folder: Path) -> Callable[[bytes], str]:
    """Transformers' defaults: 32-bit weights, a window of 30 s and greedy search."""
    processor = WhisperProcessor.from_pretrained(folder)
    model = WhisperForConditionalGeneration.from_pretrained(folder)

    def transcribe(audio: bytes) -> str:
        inputs = processor(decode(audio, MAX_AUDIO_SECONDS), sampling_rate=RATE, return_tensors="pt")
        tokens = model.generate(inputs.input_features, language="ja", task="transcribe")
        return str(processor.decode(tokens[0], skip_special_tokens=True))

    return transcribe


def _print_accuracy(name: str, questions: list[Question], heard: list[list[Hearing]]) -> None:
    print(f"{name}: {len(questions)} questions, {sum(map(len, heard))} recordings")
    print(f"{'':24}{'right':>8}{'of typed':>10}{'misleading':>12}{'char. errors':>14}")
    rights: list[int] = []
    for method, label in _ROWS.items():
        said = [tuple(getattr(hearing, method) for hearing in turns) for turns in heard]
        verdicts = [_judge(question, turns) for question, turns in zip(questions, said, strict=True)]
        rights.append(verdicts.count("right"))
        right, kept, misleading = (
            rights[-1] / len(said),
            rights[-1] / rights[0],
            verdicts.count("misleading") / len(said),
        )
        errors = _error_rate([hearing for turns in heard for hearing in turns], method)
        print(f"{label:24}{right:8.1%}{kept:10.1%}{misleading:12.1%}{errors:14.1%}")
    print()


def _judge(question: Question, turns: tuple[str, ...]) -> str:
    """A recording that gets an apology is a miss, even where the right reply is to decline."""
    return question.case.judge(replace(question.case, turns=turns).play(question.dialogue)) if all(turns) else "missed"


def _error_rate(hearings: list[Hearing], method: str) -> float:
    pairs = [(_letters(hearing.typed), _letters(getattr(hearing, method))) for hearing in hearings]
    return sum(Levenshtein.distance(*pair) for pair in pairs) / sum(len(typed) for typed, _ in pairs)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, normalise(text)))


def _print_speed(hearings: list[Hearing]) -> None:
    times = sorted(hearing.seconds for hearing in hearings)
    print(f"CPU seconds a recording: mean {mean(times):.2f}, slowest {times[-1]:.2f}")
    both = [hearing for hearing in hearings if hearing.peer is not None]
    ours, peers = mean(hearing.seconds for hearing in both), mean(hearing.peer_seconds for hearing in both)
    print(f"On {len(both)} of them: Gaiya {ours:.2f}, plain PyTorch {peers:.2f}, {peers / ours:.1f} times as fast")
    rates = _error_rate(both, "plain"), _error_rate(both, "peer")
    print(
        f"Character errors on those with no domain help: Gaiya's runtime {rates[0]:.1%}, plain PyTorch {rates[1]:.1%}"
    )
