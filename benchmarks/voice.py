"""How much of the typed accuracy survives when questions are spoken, and what hearing one costs. Synthetic speech."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import msgspec
import torch
from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from benchmarks.answers_cases import Case, read_cases
from benchmarks.voice_speech import speak
from knowledge.domain.pack import load_pack
from knowledge.hearing.ear import Ear
from knowledge.hearing.expectation import expect, newest_in
from knowledge.index import NewsIndex
from models.speech.audio import RATE, decode
from models.speech.checkpoint import locate
from models.speech.records import Guess, Hint, UnheardError
from models.tokens import normalise
from workers.dialogue.desk import load_files
from workers.dialogue.policy import Dialogue
from workers.dialogue.records import Exchange, Utterance
from workers.dialogue.threads import interests_of
from workers.listening import load_transcriber
from workers.records import MAX_AUDIO_SECONDS
from workers.settings import Settings

_SETS = {"qa/season.cases.jsonl": "qa/season.jsonl", "qa/archive.cases.jsonl": "data/news/wikinews_baseball.jsonl"}
_HELD_OUT = slice(0, None, 3)  # The other two thirds of the questions were used in development.
_ROWS = {"typed": "typed", "plain": "Whisper alone", "hinted": "with the hint", "mended": "with hint and mending"}


class Hearing(msgspec.Struct):
    """One utterance as each method has it, which is empty if it heard nothing. Times are CPU seconds."""

    typed: str
    plain: str = ""
    hinted: str = ""
    mended: str = ""
    seconds: float = 0
    peer: str | None = None
    peer_seconds: float = 0


@dataclass(frozen=True)
class Question:
    case: Case
    index: NewsIndex
    dialogue: Dialogue


def main(data: Path = Path("../shared"), peer_every: int = 3, transcripts: Path | None = None) -> None:
    """Plain PyTorch hears one case in `peer_every`. `transcripts` are written, or scored again if they exist."""
    questions = list(_questions(data))
    if transcripts and transcripts.exists():
        heard = msgspec.json.decode(transcripts.read_bytes(), type=list[list[Hearing]])
    else:
        bench = _Bench(Settings())
        heard = [bench.hear(question, with_peer=n % peer_every == 0) for n, question in enumerate(questions)]
        if transcripts:
            transcripts.write_bytes(msgspec.json.encode(heard))
    _print_accuracy(questions, heard)
    _print_speed([hearing for turns in heard for hearing in turns])


def _questions(data: Path) -> Iterator[Question]:
    for cases, news in _SETS.items():
        index = NewsIndex(load_pack("npb"))
        load_files(index, [data / news])
        dialogue = Dialogue(index.pack, index)
        yield from (Question(case, index, dialogue) for case in read_cases(data / cases)[_HELD_OUT])


class _Bench:
    def __init__(self, settings: Settings) -> None:
        os.environ["OMP_NUM_THREADS"] = "1"
        torch.set_num_threads(1)
        self._transcriber, self._ear = load_transcriber(settings, "cpu"), Ear(load_pack("npb"))
        self._peer = _plain_pytorch(locate(settings.voice_model))
        for warm_up in (self._peer, lambda audio: self._transcriber.listen(audio, MAX_AUDIO_SECONDS)(Hint())):
            warm_up(speak("こんにちは"))

    def hear(self, question: Question, *, with_peer: bool) -> list[Hearing]:
        history: list[Exchange] = []
        turns = [Hearing(text) for text in question.case.turns]
        for number, hearing in enumerate(turns):
            audio = speak(hearing.typed)
            self._fill(hearing, audio, question, history)
            utterance = Utterance(str(number), "fan", hearing.mended, question.case.at)
            history.append(Exchange(utterance, question.dialogue.respond(utterance, history)))
            if with_peer:
                start = time.process_time()
                hearing.peer, hearing.peer_seconds = self._peer(audio), time.process_time() - start
        return turns

    def _fill(self, hearing: Hearing, audio: bytes, question: Question, history: list[Exchange]) -> None:
        start, at = time.process_time(), question.case.at
        expected = expect(newest_in(question.index, None, at), interests_of(history, (), at), at)
        try:
            speech = self._transcriber.listen(audio, MAX_AUDIO_SECONDS)
        except UnheardError:
            hearing.seconds = time.process_time() - start
            return
        guesses = speech(self._ear.hint(expected))
        with suppress(UnheardError):
            hearing.mended = self._ear.choose(guesses, expected)
        hearing.seconds = time.process_time() - start
        hearing.hinted, hearing.plain = _first(guesses), _first(speech(Hint()))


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


def _print_accuracy(questions: list[Question], heard: list[list[Hearing]]) -> None:
    print(f"{len(questions)} questions, {sum(map(len, heard))} recordings")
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
    print(f"\nCPU seconds a recording: mean {mean(times):.2f}, slowest {times[-1]:.2f}")
    both = [hearing for hearing in hearings if hearing.peer is not None]
    ours, peers = mean(hearing.seconds for hearing in both), mean(hearing.peer_seconds for hearing in both)
    print(f"On {len(both)} of them: Gaiya {ours:.2f}, plain PyTorch {peers:.2f}, {peers / ours:.1f} times as fast")
    rates = _error_rate(both, "plain"), _error_rate(both, "peer")
    print(
        f"Character errors on those with no domain help: Gaiya's runtime {rates[0]:.1%}, plain PyTorch {rates[1]:.1%}"
    )
