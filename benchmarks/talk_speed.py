"""Small talk's speed on one core, against plain float32 PyTorch on the same weights."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch

from benchmarks.talk_measures import corpus_pairs, describe, read_table
from models.talk.acts import ActReader
from models.talk.examples import END, LONGEST_REPLY, Stance
from models.talk.generator import Context, Generator
from models.talk.talker import Prompt, Talker, is_everyday
from models.talk.text import hear, tidy
from models.talk.turns import Turn
from models.talk.weights import SHIPPED, Weights

_START = """
import resource, sys, time
from pathlib import Path
from models.talk.talker import Prompt, Talker
Talker.load(Path(sys.argv[1])).reply([Prompt("カレー食べた")])
pages = int(Path("/proc/self/statm").read_text().split()[1])
print(f"start to first reply: {time.process_time():.1f} s, {pages * resource.getpagesize() / 1e6:.0f} MB")
"""


@torch.inference_mode()
def main(data: Path = Path("../shared"), weights: Path = SHIPPED, lines: int = 96) -> None:
    """Times are CPU time, on casual lines that reach the generator; other lines take less."""
    torch.set_num_threads(1)
    floats = Weights.load(weights)
    generator = Generator(floats)
    shipped, plain = Talker.load(weights), Talker(generator, ActReader.load(weights, generator))
    prompts = [Prompt(row["line"]) for row in read_table("talk_lines.tsv")[::-1]]
    prompts = [prompt for prompt in prompts if _reaches_generator(shipped, Turn.of(prompt))][:lines]
    readings = {prompt: shipped.read([Turn.of(prompt)])[0] for prompt in prompts}
    runs: dict[str, tuple[Callable[[Sequence[Prompt]], object], int]] = {
        "textbook float32 beam 15, no reranking": (lambda one: _textbook(floats, plain.generator, one[0]), 1),
        "Gaiya's search and reranking": (lambda one: shipped.generate([readings[one[0]]]), 1),
        "Gaiya's whole turn, in float32": (plain.reply, 1),
        "Gaiya's whole turn": (shipped.reply, 1),
        "Gaiya's whole turn, 16 waiting": (shipped.reply, 16),
    }
    times: dict[str, list[float]] = {name: [] for name in runs}
    for start in range(0, len(prompts), 16):  # Interleaved, so that a busy machine slows all alike.
        for name, (run, size) in runs.items():
            block = prompts[start : start + 16]
            times[name] += [_time(run, block[at : at + size]) for at in range(0, len(block), size)]
    baseline = np.mean(next(iter(times.values())))
    for name, taken in times.items():
        mean, p95 = np.mean(taken), np.percentile(taken, 95)
        print(f"{name}: {mean:.1f} ms a turn, p95 {p95:.1f} ms, {baseline / mean:.1f}x")
    subprocess.run([sys.executable, "-c", _START, str(weights)], check=True)
    _compare_quality(shipped, plain, data)


def _reaches_generator(talker: Talker, turn: Turn) -> bool:
    return not turn.written and is_everyday(talker.read([turn])[0])


def _time(run: Callable[[Sequence[Prompt]], object], prompts: Sequence[Prompt]) -> float:
    start = time.process_time()
    run(prompts)
    return (time.process_time() - start) * 1000 / len(prompts)


def _compare_quality(shipped: Talker, plain: Talker, data: Path) -> None:
    pairs = corpus_pairs(data, "valid")[:300]
    prompts, references = [Prompt(pair.prompt, pair.previous) for pair in pairs], [pair.reply for pair in pairs]
    print("float32:           ", describe(plain.reply(prompts), references))
    print("int8, one at a time:", describe([shipped.reply([prompt])[0] for prompt in prompts], references))
    print("int8, batched:      ", describe(shipped.reply(prompts), references))


def _textbook(weights: Weights, generator: Generator, prompt: Prompt, width: int = 15) -> list[tuple[float, list[int]]]:
    """One beam of constant width, until `width` replies have ended."""
    network = weights.network
    memory = generator.encode([Context((), hear(tidy(prompt.text)))])
    said, scores, state = torch.tensor([[END]]), torch.zeros(1), memory.state
    finished: list[tuple[float, list[int]]] = []
    while len(finished) < width and said.size(1) <= LONGEST_REPLY:
        beams = memory.select(torch.zeros(len(said), dtype=torch.long))
        hidden, state = network.decoder(
            network.embed(said[:, -1:], torch.full((len(said),), Stance.REMARK), beams), state
        )
        logs = network.predict(hidden, beams)[:, 0].log_softmax(1)
        scores, places = (scores[:, None] + logs).flatten().topk(width)
        parents, words = places // logs.size(1), places % logs.size(1)
        said, state = torch.cat([said[parents], words[:, None]], 1), (state[0][:, parents], state[1][:, parents])
        finished += zip(scores[words == END].tolist(), said[words == END].tolist(), strict=True)
        scores = scores.masked_fill(words == END, -torch.inf)
    return finished
