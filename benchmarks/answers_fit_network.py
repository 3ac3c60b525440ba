"""Learning which clause answers. The loss is the negative log of the chance given to all the right clauses together."""

import dataclasses
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from msgspec.structs import replace
from numpy.typing import NDArray
from torch import Tensor, nn

from benchmarks.answers_cases import Case
from knowledge.index import NewsIndex
from knowledge.matching.match import Match
from knowledge.weighing.network import Network, logits, shapes
from knowledge.weighing.records import Evidence, Floats
from workers.dialogue.policy import Dialogue

_APART, _EVERY = 5, 3
_NO_FEATURES = np.zeros(0, np.float32)
_EPOCHS, _BATCH, _LEARNING_RATE, _DECAY, _DROPOUT = 12, 32, 3e-3, 0.05, 0.1


class Lesson(NamedTuple):
    """An `Evidence`'s features, and which of its clauses are right. The last of `right` is "none of these"."""

    of_clues: NDArray[np.float16]
    of_clauses: NDArray[np.float16]
    right: list[bool]


class Trial(NamedTuple):
    """A case as it was weighed. The features are only in the `lesson`, where they take half the room."""

    case: Case
    evidence: Evidence
    lesson: Lesson


class _Batch(NamedTuple):
    features: tuple[Tensor, Tensor]
    masks: tuple[Tensor, Tensor]
    right: Tensor


def trials_of(index: NewsIndex, cases: Sequence[Case]) -> Iterator[Trial]:
    """Earlier turns are answered with the most promising clause, so that training owes nothing to earlier weights."""
    seen: list[Evidence] = []

    def judge(evidence: Evidence) -> list[float]:
        seen.append(evidence)
        return [1.0] + [0.0] * (len(evidence.shortlist) - 1)

    dialogue = Dialogue(index.pack, index, judge)
    for case in (*cases, *_with_a_change_of_subject(cases)):
        history = case.history(dialogue, case.turns[:-1])
        seen.clear()
        case.history(dialogue, case.turns[-1:], history)
        for evidence in seen:
            right = _right_clauses(case, evidence.shortlist)
            # If the article is there but no clause has the expected words, the fault may be the label's.
            if any(right) or not any(match.entry.id in case.articles for match in evidence.shortlist):
                of_clues, of_clauses = evidence.of_clues.astype(np.float16), evidence.of_clauses.astype(np.float16)
                bare = dataclasses.replace(evidence, of_clues=_NO_FEATURES, of_clauses=_NO_FEATURES)
                yield Trial(case, bare, Lesson(of_clues, of_clauses, [*right, not any(right)]))


def _with_a_change_of_subject(cases: Sequence[Case]) -> Iterator[Case]:
    """Some of the questions again, each after another of about its time, as they come in a real channel."""
    ordered = sorted((case for case in cases if len(case.turns) == 1 and case.tag != "long"), key=lambda case: case.at)
    for before, case in list(zip(ordered, ordered[_APART:], strict=False))[::_EVERY]:
        yield replace(case, turns=before.turns + case.turns)


def _right_clauses(case: Case, shortlist: Sequence[Match]) -> list[bool]:
    """The clauses that have the expected words themselves, or else those whose sentence has them."""

    def is_right(match: Match, clauses: Iterable[int]) -> bool:
        text = "".join(match.entry.account.facts[index].text for index in clauses)
        who = match.person.name if match.is_who and match.person else ""
        return case.judge_text("answer", text + who, [match.entry.id], any_length=True) == "right"

    def sentence(match: Match) -> list[int]:
        return [i for i, fact in enumerate(match.entry.account.facts) if fact.sentence == match.clause.sentence]

    own = [is_right(match, match.facts) for match in shortlist]
    return own if any(own) else [is_right(match, sentence(match)) for match in shortlist]


def fit_network(lessons: Sequence[Lesson], members: int) -> dict[str, Floats]:
    """Each weight is [members, inputs, outputs]."""
    ordered = sorted(lessons, key=lambda lesson: (lesson.of_clues.shape[1], lesson.of_clauses.sum(dtype=int) % 97))
    batches = [_batch(ordered[start : start + _BATCH]) for start in range(0, len(ordered), _BATCH)]
    fitted = [_fit(batches, seed) for seed in range(members)]
    return {name: np.stack([weights[name].detach().numpy() for weights in fitted]) for name in fitted[0]}


def unseen_chances(trials: Sequence[Trial]) -> list[list[float]]:
    """Each trial's chances by a network that was trained on the other half of the articles."""
    halves = [zlib.crc32((trial.case.articles or trial.case.turns)[-1].encode()) % 2 for trial in trials]
    lessons = [[trial.lesson for trial, half in zip(trials, halves, strict=True) if half != own] for own in (0, 1)]
    networks = [Network(fit_network(others, members=1)) for others in lessons]
    return [
        networks[half].chances(trial.lesson.of_clues.astype(np.float32), trial.lesson.of_clauses.astype(np.float32))
        for trial, half in zip(trials, halves, strict=True)
    ]


def _fit(batches: Sequence[_Batch], seed: int) -> dict[str, Tensor]:
    torch.manual_seed(seed)
    weights = {}
    for name, (inputs, outputs) in shapes(*(features.shape[-1] for features in batches[0].features)).items():
        weights[f"{name}.weight"] = ((2 * torch.rand(inputs, outputs) - 1) / inputs**0.5).requires_grad_()
        weights[f"{name}.bias"] = torch.zeros(1, outputs, requires_grad=True)
    optimiser = torch.optim.AdamW(weights.values(), _LEARNING_RATE, weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, _EPOCHS * len(batches), pct_start=0.15)
    for at in torch.cat([torch.randperm(len(batches)) for _ in range(_EPOCHS)]).tolist():
        (of_clues, of_clauses), masks, right = batches[at]
        scores = logits(torch, weights, (of_clues.float(), of_clauses.float()), masks, nn.Dropout(_DROPOUT))
        optimiser.zero_grad()
        (scores.logsumexp(1) - scores.masked_fill(~right, -torch.inf).logsumexp(1)).mean().backward()
        nn.utils.clip_grad_norm_(weights.values(), 2.0)
        optimiser.step()
        schedule.step()
    return weights


def _batch(lessons: Sequence[Lesson]) -> _Batch:
    clauses = max(len(lesson.of_clauses) for lesson in lessons)
    clues = max(1, *(lesson.of_clues.shape[1] for lesson in lessons))
    of_clues = torch.zeros(len(lessons), clauses, clues, lessons[0].of_clues.shape[-1], dtype=torch.float16)
    of_clauses = torch.zeros(len(lessons), clauses, lessons[0].of_clauses.shape[-1], dtype=torch.float16)
    is_clue, is_clause = torch.zeros(len(lessons), 1, clues, 1), torch.zeros(len(lessons), clauses, 1)
    right = torch.zeros(len(lessons), clauses + 1, dtype=torch.bool)
    for row, lesson in enumerate(lessons):
        own_clauses, own_clues, _ = lesson.of_clues.shape
        of_clues[row, :own_clauses, :own_clues] = torch.from_numpy(lesson.of_clues)
        of_clauses[row, :own_clauses] = torch.from_numpy(lesson.of_clauses)
        is_clue[row, 0, :own_clues] = is_clause[row, :own_clauses] = 1
        right[row, [*range(own_clauses), clauses]] = torch.tensor(lesson.right)
    return _Batch((of_clues, of_clauses), (is_clue, is_clause), right)
