"""Learning to point at the answer. The loss is the negative log of the chance given to the expected words' pieces."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from rich.progress import track
from torch import Tensor, nn

from benchmarks.answers_cases import comparable
from benchmarks.answers_fit_network import Trial
from knowledge.rereading.finder import Finder
from knowledge.rereading.pairs import Pair, pair_of
from knowledge.rereading.windows import Window, windows_of
from models.encoder.network import Encoder
from models.encoder.pieces import UNKNOWN, Pieces

_RANK, _BATCH, _CHUNKS, _LEARNING_RATE, _WARM_UP = 16, 12, 4, 1e-3, 40
_HIDDEN_PIECES = 0.04  # The share that is replaced by the unknown piece, so that no name can be relied on.
_RIVAL, _TEMPTING, _EASY = 0.03, 0.08, 0.98  # Chances by the network.


class Exercise(NamedTuple):
    """If there is an `answer`, it is these pieces of the first pair. The other pairs are the network's mistakes."""

    pairs: list[Pair]
    answer: list[int]


def new_finder() -> Finder:
    torch.manual_seed(0)
    encoder = Encoder.load()
    encoder.adapt(_RANK, torch.bfloat16)
    return Finder(encoder)


def fit_finder(finder: Finder, trials: Sequence[Trial], chances: Sequence[Sequence[float]], epochs: int) -> None:
    """`chances` are those of a network that has not seen the trial, so that its mistakes are real ones."""
    chance = random.Random(0)
    exercises = [exercise for _ in range(epochs) for exercise in _epoch(trials, chances, finder.encoder.pieces, chance)]
    weights, steps = [weight for weight in finder.parameters() if weight.requires_grad], len(exercises) // _BATCH
    optimiser = torch.optim.AdamW(weights, _LEARNING_RATE, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / _WARM_UP, 1 - step / steps))
    for step in track(range(steps), "finder"):
        optimiser.zero_grad()
        torch.autograd.backward(_loss(finder, exercises[step * _BATCH : (step + 1) * _BATCH]))
        nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        schedule.step()


def _loss(finder: Finder, exercises: Sequence[Exercise]) -> Tensor:
    """The mistakes must lose to the answer, and by themselves to "none", whose logit is zero."""
    logits, losses = iter(_logits(finder, [pair for exercise in exercises for pair in exercise.pairs])), []
    for pairs, answer in exercises:
        rows = [next(logits) for _ in pairs]
        mistakes = torch.cat([*rows[bool(answer) :], torch.zeros(1)]).logsumexp(0)
        if answer:
            losses += [torch.logaddexp(rows[0].logsumexp(0), mistakes) - rows[0][answer].logsumexp(0), mistakes / 4]
        else:
            losses.append(mistakes)
    return torch.stack(losses).sum() / len(exercises)


def _logits(finder: Finder, pairs: Sequence[Pair]) -> list[Tensor]:
    """Pairs of like length go together, which saves padding."""
    rows: dict[int, Tensor] = {}
    with torch.autocast("cpu", torch.bfloat16):
        for chunk in torch.tensor([len(pair.ids) for pair in pairs]).argsort().chunk(_CHUNKS):
            rows |= zip(chunk.tolist(), finder([pairs[at] for at in chunk.tolist()]), strict=True)
    return [rows[at] for at in range(len(pairs))]


def _epoch(
    trials: Sequence[Trial], chances: Sequence[Sequence[float]], pieces: Pieces, chance: random.Random
) -> list[Exercise]:
    """A question that was played both alone and after another is used in one of the two ways."""
    ways = defaultdict(list)
    for trial, own in zip(trials, chances, strict=True):
        ways[trial.case.at, trial.case.turns[-1]].append((trial, own))
    chosen = (chance.choice(way) for way in ways.values() if way[0][0].case.expect != "chat")
    exercises = [exercise for trial, own in chosen for exercise in _exercise(trial, own, pieces, chance)]
    return chance.sample(exercises, len(exercises))


def _exercise(trial: Trial, chances: Sequence[float], pieces: Pieces, chance: random.Random) -> Iterator[Exercise]:
    """A window that has the expected words but is of another day is no mistake that reading could mend."""
    case, evidence = trial.case, trial.evidence
    windows = windows_of(evidence.shortlist, chances)
    holding = [window for window in windows if case.must and case.is_met_by(window.text)]
    right = [window for window in holding if window.matches[0].entry.id in case.articles][:1]
    wrong = _mistakes([window for window in windows if not any(window is other for other in holding)], chance)
    if right:
        is_worth_it = right[0].chance < _EASY or chance.random() < 0.5
    else:
        is_worth_it = not any(trial.lesson.right[:-1]) and sum(window.chance for window in wrong) >= _TEMPTING
    if is_worth_it:
        pairs = [pair_of(evidence.question, evidence.earlier, window, pieces) for window in right + wrong]
        answer = _answer(trial, right[0], pairs[0]) if right else []
        yield Exercise([_with_pieces_hidden(pair, chance) for pair in pairs], answer)


def _mistakes(windows: Sequence[Window], chance: random.Random) -> list[Window]:
    """One or two, drawn in proportion to their chances."""
    drawn = sorted(windows, key=lambda window: chance.expovariate(window.chance + 1e-4))
    return drawn[:1] + [window for window in drawn[1:2] if window.chance >= _RIVAL]


def _answer(trial: Trial, window: Window, pair: Pair) -> list[int]:
    """The pieces of the expected words, but for those that only repeat the question."""
    text, asked = "".join(comparable(letter)[:1] for letter in window.text), comparable(trial.evidence.question)
    groups = [[comparable(word) for word in group] for group in trial.case.must]
    words = [word for group in [g for g in groups if not any(w in asked for w in g)] or groups for word in group]
    letters = {text.find(word) + step for word in words if word in text for step in range(len(word))}
    pieces = [at for at, span in enumerate(pair.spans) if not letters.isdisjoint(span)]
    return pieces or [at for at, span in enumerate(pair.spans) if span]


def _with_pieces_hidden(pair: Pair, chance: random.Random) -> Pair:
    return pair._replace(ids=[UNKNOWN if at > UNKNOWN and chance.random() < _HIDDEN_PIECES else at for at in pair.ids])
