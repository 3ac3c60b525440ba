"""Beam search over many prompts at once. Each row of the memory is a group of beams with one prompt and stance."""

from typing import NamedTuple

import torch
from torch import Tensor

from models.talk.examples import END, LONGEST_REPLY
from models.talk.network import NEVER, Memory, Network, follow


class Hypothesis(NamedTuple):
    group: int
    ids: list[int]  # Without END.
    log_likelihood: float


def beam_search(
    network: Network,
    memory: Memory,
    stances: Tensor,
    banned: Tensor,
    *,
    width: int,
    margin: float = float("inf"),
    floor: float = NEVER / 2,
) -> list[Hypothesis]:
    """Return up to `width` finished replies a group, with no word in `banned`.

    A beam that ends leaves its group one narrower, and so does one below `floor` or `margin` behind a finished reply.
    """
    finished: list[Hypothesis] = []
    groups, state = list(range(len(stances))), memory.state
    room, floors = [width] * len(groups), [floor] * len(groups)
    beams: list[list[list[int]]] = [[[]] for _ in groups]
    said, scores = stances.new_full((len(groups), 1), END), memory.words.new_zeros(len(groups), 1)  # groups beams
    for _ in range(LONGEST_REPLY + 1):
        hidden, state = network.decoder(network.embed(said, stances, memory).flatten(0, 1)[:, None], state)
        logs = network.predict(hidden.view(*said.shape, -1), memory).log_softmax(2).index_fill_(2, banned, NEVER)
        kept: dict[int, list[tuple[float, int, int]]] = {}
        for row, (group, choices) in enumerate(zip(groups, _best(logs, scores, width), strict=True)):
            for score, beam, word in choices[: room[group]]:
                if score > floors[group] and word == END:
                    finished.append(Hypothesis(group, beams[row][beam], score))
                    room[group], floors[group] = room[group] - 1, max(floors[group], score - margin)
                elif score > floors[group]:
                    kept.setdefault(row, []).append((score, beam, word))
        if not kept:
            break
        beams = [[[*beams[row][beam], word] for _, beam, word in live] for row, live in kept.items()]
        parents, said, scores = _advance(kept, said.size(1), said.device)
        state = state[0].index_select(1, parents), state[1].index_select(1, parents)
        if len(kept) < len(groups):
            rows = stances.new_tensor(list(kept))
            groups, memory, stances = [groups[row] for row in kept], memory.select(rows), stances[rows]
    return finished


def _best(logs: Tensor, scores: Tensor, width: int) -> list[list[tuple[float, int, int]]]:
    """Each group's best (score, beam, word), best first."""
    totals, places = logs.add_(scores[..., None]).flatten(1).topk(min(width, logs.size(2)))
    size = logs.size(2)
    rows = zip(totals.tolist(), places.tolist(), strict=True)
    return [[(total, *divmod(place, size)) for total, place in zip(*row, strict=True)] for row in rows]


def _advance(
    kept: dict[int, list[tuple[float, int, int]]], width: int, device: torch.device
) -> tuple[Tensor, Tensor, Tensor]:
    """Return the kept beams' parent rows, last words and scores. Dead beams pad each group to the widest."""
    widest = max(map(len, kept.values()))
    padded = {row: live + [(NEVER, 0, END)] * (widest - len(live)) for row, live in kept.items()}
    return (
        torch.tensor([row * width + beam for row, live in padded.items() for _, beam, _ in live], device=device),
        torch.tensor([[word for _, _, word in live] for live in padded.values()], device=device),
        torch.tensor([[score for score, _, _ in live] for live in padded.values()], device=device),
    )


def log_likelihoods(network: Network, memory: Memory, stances: Tensor, replies: list[list[int]]) -> list[float]:
    """Score one known reply for each row of the memory."""
    length = max(map(len, replies)) + 1
    wanted = stances.new_tensor([[*reply, END] + [-1] * (length - len(reply) - 1) for reply in replies])
    said = torch.nn.functional.pad(wanted[:, :-1].clamp(min=END), (1, 0), value=END)
    logs = follow(network, said, stances, memory).log_softmax(2).gather(2, wanted.clamp(min=0)[..., None])[..., 0]
    return (logs * (wanted >= 0)).sum(1).tolist()
